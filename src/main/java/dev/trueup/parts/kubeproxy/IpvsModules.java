package dev.trueup.parts.kubeproxy;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Target;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import dev.trueup.spec.KubeProxySpec;
import java.util.List;

/** The kernel modules of the ipvs mode, now and at boot. */
final class IpvsModules {
    static final String FILE = "/etc/modules-load.d/trueup-ipvs.conf";
    static final Milestone LOADED = new Milestone("IPVS modules", Target.CLUSTER, Milestone.Need.PRECAUTION);

    private IpvsModules() {}

    /** None in any other mode. */
    static List<String> of(KubeProxySpec spec) {
        return spec.mode() == KubeProxySpec.Mode.IPVS
                ? List.of("ip_vs", "ip_vs_" + spec.ipvsScheduler(), "ip_set", "nf_conntrack")
                : List.of();
    }

    static void plan(KubeProxySpec spec, Host host, Findings findings) {
        List<String> modules = of(spec);
        ManagedFiles files = new ManagedFiles(host);
        if (modules.isEmpty()) {
            findings.change(files.unwanted(FILE)
                    .explain(Change.on(host.target(), "stop loading the IPVS modules"))
                    .follows(LeftoverRules.ABANDONED)
                    .then(RunScript.on(host.name(), files.script())));
            return;
        }
        List<String> unloaded = host.facts().lines("ipvs-unloaded");
        List<String> unavailable = host.facts().lines("ipvs-unavailable");
        if (!unavailable.isEmpty()) {
            findings.failCheck(
                    host.target(),
                    "kubeProxy.mode: ipvs needs modules that its kernel lacks: " + String.join(", ", unavailable)
                            + "; install them, or use nftables or iptables");
        } else if (host.facts().system().sharedKernel() && !unloaded.isEmpty()) {
            findings.failCheck(
                    host.target(),
                    "kubeProxy.mode: ipvs needs " + String.join(", ", unloaded)
                            + ", and this host is a container; load them on the machine that runs it");
        } else if (!host.facts().system().sharedKernel()) {
            Change.Builder change = files.want(FILE, String.join("\n", modules) + "\n")
                    .explain(Change.on(host.target(), "load the IPVS modules"));
            unloaded.forEach(module -> change.because(module + " is not loaded"));
            Script load = Script.of(IpvsModules.class, "load-modules").with("modules", unloaded);
            findings.change(change.follows(Stage.packages(host))
                    .provides(LOADED, Stage.system(host))
                    .then(RunScript.on(host.name(), files.before(load))));
        }
    }
}
