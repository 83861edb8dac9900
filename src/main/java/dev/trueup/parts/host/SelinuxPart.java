package dev.trueup.parts.host;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.OsSpec;
import java.util.Optional;
import java.util.regex.Pattern;

/** Makes SELinux permissive, as kubeadm's installation guide asks, but only with the operator's consent. */
public final class SelinuxPart implements Part {
    private static final String CONFIG = "/etc/selinux/config";
    private static final Pattern ENFORCING = Pattern.compile("(?mi)^\\s*SELINUX=\"?enforcing");

    @Override
    public String name() {
        return "host";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.read(CONFIG);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(Script.of(SelinuxPart.class, "probe-selinux"));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        if (situation.spec().os().selinux() == OsSpec.Selinux.KEEP) {
            return;
        }
        for (Host host : situation.hosts()) {
            Optional<String> enforce = host.facts().reading("selinux-enforce");
            // A container's SELinux is its machine's.
            if (enforce.isEmpty() || host.facts().system().sharedKernel()) {
                continue;
            }
            Change.Builder change = Change.on(host.target(), "make SELinux permissive");
            if (enforce.get().equals("1")) {
                change.because("SELinux is enforcing; set os.selinux: keep to leave it so");
            } else if (host.facts().text(CONFIG).filter(ENFORCING.asPredicate()).isPresent()) {
                change.because(CONFIG + " makes SELinux enforcing at the next boot");
            }
            findings.change(change.needsConsent(Consent.SELINUX_PERMISSIVE)
                    .provides(Stage.system(host))
                    .then(RunScript.on(host.name(), Script.of(SelinuxPart.class, "relax-selinux"))));
        }
    }
}
