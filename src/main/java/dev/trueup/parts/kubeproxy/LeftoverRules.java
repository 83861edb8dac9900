package dev.trueup.parts.kubeproxy;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Target;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Script;
import dev.trueup.spec.KubeProxySpec;
import java.util.Locale;

/** The rules that kube-proxy leaves on a host when it is removed, or switched between iptables and ipvs. */
final class LeftoverRules {
    /** No kube-proxy would write them again. */
    static final Milestone ABANDONED = new Milestone("kube-proxy's old rules abandoned", Target.CLUSTER);

    private LeftoverRules() {}

    static Script script(String name, KubeProxySpec spec) {
        return Script.of(LeftoverRules.class, name)
                .using(Script.of(LeftoverRules.class, "proxy-rules"))
                .with("mode", spec.mode().name().toLowerCase(Locale.ROOT));
    }

    static boolean areOn(Host host) {
        return !host.facts().lines("proxy-rules").isEmpty();
    }

    static void defer(Host host, String after, Findings findings) {
        findings.defer(host.target(), "kube-proxy's old rules", after, Disruption.NONE);
    }

    static void plan(KubeProxySpec spec, Host host, Findings findings) {
        host.facts()
                .reading("proxy-lacks")
                .ifPresent(program -> findings.failCheck(
                        host.target(),
                        "kube-proxy's virtual servers cannot be removed without " + program + "; install it"));
        Change.Builder change = Change.on(host.target(), "remove kube-proxy's old rules");
        host.facts()
                .lines("proxy-rules")
                .forEach(mode -> change.because("the host has rules of its " + mode + " mode"));
        Script script = Scripts.watching(script("clean-rules", spec)).using(Script.of(Scripts.class, "drop-chains"));
        findings.change(change.follows(ABANDONED).then(RunScript.on(host.name(), script)));
    }
}
