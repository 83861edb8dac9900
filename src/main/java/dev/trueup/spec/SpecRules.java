package dev.trueup.spec;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.release.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Everything that can be known to be wrong with a cluster without asking a host. Shared by all readers. */
public final class SpecRules {
    private static final Pattern PREFLIGHT_CHECK = Pattern.compile("[^\\s,\\p{Cntrl}-][^\\s,\\p{Cntrl}]*");

    private SpecRules() {}

    public static List<Finding> check(ClusterSpec spec) {
        List<Finding> findings = new ArrayList<>();
        checkName(spec.name(), findings);
        checkVersion(spec.kubernetes(), findings);
        HostRules.check(spec.hosts(), findings);
        NetworkRules.check(spec, findings);
        checkHostSettings(spec, findings);
        ComponentRules.check(spec.kubeProxy(), findings);
        ControlPlaneRules.check(spec, findings);
        EtcdRules.check(spec, findings);
        spec.endpoint().check(spec, findings);
        spec.certificates().check(spec, findings);
        spec.backup().check(spec, findings);
        spec.prune().check(spec, findings);
        AddonRules.check(spec, findings);
        ProxyRules.check(spec.proxy(), findings);
        spec.rollout().check(findings);
        spec.upgrade().check(spec, findings);
        spec.hooks().check(findings);
        SourceRules.check(spec, findings);
        checkPreflight(spec.kubeadm(), findings);
        return List.copyOf(findings);
    }

    private static void checkHostSettings(ClusterSpec spec, List<Finding> findings) {
        KubeletRules.check(spec.kubelet(), "kubelet", findings);
        if (spec.dns().nodeLocal().enabled()
                && spec.hosts().stream()
                        .map(spec::kubeletOf)
                        .anyMatch(kubelet -> kubelet.config().containsKey("clusterDNS")
                                || kubelet.args().containsKey("cluster-dns"))) {
            findings.add(Finding.error(
                    "dns.nodeLocal.enabled", "sets the kubelets' clusterDNS, which the file sets too; remove one"));
        }
        NodeRules.check(spec.nodes(), "nodes", findings);
        spec.groups().forEach((name, group) -> checkLayer(group, "groups." + name, findings));
        for (int i = 0; i < spec.hosts().size(); i++) {
            HostSpec host = spec.hosts().get(i);
            checkLayer(host.own(), HostRules.path(i), findings);
            for (String group : host.groups()) {
                if (!spec.groups().containsKey(group)) {
                    findings.add(Finding.error(
                            HostRules.path(i) + ".groups",
                            "there is no group " + Wording.quote(group)
                                    + Wording.didYouMean(group, spec.groups().keySet())
                                            .orElse("")));
                }
            }
        }
    }

    private static void checkLayer(HostSettings layer, String path, List<Finding> findings) {
        KubeletRules.check(layer.kubelet(), path + ".kubelet", findings);
        NodeRules.check(layer.node(), path, findings);
    }

    private static void checkName(String name, List<Finding> findings) {
        if (!Names.isDnsLabel(name)) {
            findings.add(Finding.error(
                    "name",
                    Wording.quote(name) + " must be at most 63 lower-case letters, digits and inner hyphens"
                            + Names.respelled(name, Names::isDnsLabel)));
        }
    }

    private static void checkVersion(KubernetesVersion version, List<Finding> findings) {
        int oldest = Release.oldest().minor();
        int newest = Release.newest().minor();
        if (version.major() != 1 || version.minor() < oldest) {
            findings.add(Finding.error(
                    "kubernetes", "%s is not supported; trueup knows 1.%d to 1.%d".formatted(version, oldest, newest)));
        } else if (version.minor() > newest) {
            findings.add(Finding.warning(
                    "kubernetes",
                    "%s is newer than this trueup knows; the rules of 1.%d are used".formatted(version, newest)));
        }
    }

    private static void checkPreflight(KubeadmSpec kubeadm, List<Finding> findings) {
        List<String> checks = kubeadm.ignorePreflightErrors();
        for (int i = 0; i < checks.size(); i++) {
            String field = "kubeadm.ignorePreflightErrors[" + i + "]";
            if (!PREFLIGHT_CHECK.matcher(checks.get(i)).matches()) {
                findings.add(Finding.error(
                        field, Wording.quote(checks.get(i)) + " is not a check's name; write a list: [Swap, NumCPU]"));
            } else if (checks.get(i).equalsIgnoreCase("all") && checks.size() > 1) {
                findings.add(Finding.error(field, "kubeadm refuses 'all' beside other checks"));
            }
        }
    }
}
