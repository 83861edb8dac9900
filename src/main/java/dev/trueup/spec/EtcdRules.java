package dev.trueup.spec;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The rules for where etcd runs. */
final class EtcdRules {
    private static final Pattern URL = Pattern.compile("https://([a-z0-9.-]+|\\[[0-9a-f:]+]):[1-9]\\d{0,4}");
    private static final ComponentSpec UNSET =
            new ComponentSpec(Map.of(), Map.of(), List.of(), new ResourcesSpec(Map.of(), Map.of()), Map.of());

    private EtcdRules() {}

    static void check(ClusterSpec spec, List<Finding> findings) {
        spec.etcd().external().ifPresent(external -> checkExternal(spec, external, findings));
        int members = spec.etcdMembers().size();
        if (members > 0 && members % 2 == 0) {
            findings.add(Finding.warning(
                    "hosts",
                    "etcd has %d members, which survive no more failures than %d; use an odd number"
                            .formatted(members, members - 1)));
        }
    }

    private static void checkExternal(ClusterSpec spec, EtcdSpec.External external, List<Finding> findings) {
        if (external.endpoints().isEmpty()) {
            findings.add(Finding.error("etcd.external", "needs endpoints"));
        }
        external.endpoints().stream()
                .filter(URL.asMatchPredicate().negate())
                .forEach(url -> findings.add(
                        Finding.error("etcd.external.endpoints", Wording.quote(url) + " is not https://HOST:PORT")));
        ControlPlaneRules.checkPath(external.caFile(), "etcd.external.caFile", findings);
        ControlPlaneRules.checkPath(external.certFile(), "etcd.external.certFile", findings);
        ControlPlaneRules.checkPath(external.keyFile(), "etcd.external.keyFile", findings);
        for (int i = 0; i < spec.hosts().size(); i++) {
            if (spec.hosts().get(i).roles().contains(Role.ETCD)) {
                findings.add(
                        Finding.error(HostRules.path(i) + ".roles", "has the role etcd, but etcd.external is set"));
            }
        }
        boolean patched = spec.kubeadm().patches().stream()
                .anyMatch(patch -> patch.target().equals("etcd"));
        if (patched
                || spec.etcd().imageTag().isPresent()
                || !spec.etcd().component().equals(UNSET)) {
            findings.add(Finding.error(
                    "etcd.external",
                    "is not run by trueup, so etcd's other settings and patches would have no effect"));
        }
    }
}
