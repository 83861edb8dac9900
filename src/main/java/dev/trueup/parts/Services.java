package dev.trueup.parts;

import dev.trueup.engine.Change;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Target;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.UnitFact;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Compares systemd services with what they should be running, and (re)starts them. */
public final class Services {
    private static final Duration STARTUP = Duration.ofSeconds(60);

    private Services() {}

    /** Why a service has to be started or restarted although its files are right. */
    public static List<String> staleness(HostFacts host, String name, Collection<String> inputs) {
        UnitFact unit = host.unit(name);
        if (!unit.active()) {
            return List.of(name + " is not running");
        }
        List<String> reasons = new ArrayList<>();

        unit.process().ifPresent(process -> {
            if (process.runsReplacedProgram()) {
                reasons.add(name + " still runs a program that has been replaced");
            }
            host.writtenSince(process, inputs).forEach(path -> reasons.add(path + " is written but not loaded"));
        });
        return reasons;
    }

    /**
     * Orders a service's restarts across hosts: where it is down it must first come back, or else each rerun of a bad
     * setting would break one more host.
     */
    public static void reviveFirst(Host host, String name, Change.Builder change) {
        Milestone revived = new Milestone(name + " revived", Target.CLUSTER, Milestone.Need.PRECAUTION);
        if (host.facts().unit(name).active()) {
            change.follows(revived).restarts(name + " (containers keep running)");
        } else if (Membership.hasSeenApi(host)) {
            change.provides(revived);
        }
    }

    /** Adds a reason if a service that exists would not come back after a reboot. */
    public static void explainBoot(HostFacts host, String name, Change.Builder change) {
        UnitFact unit = host.unit(name);
        if (!unit.enabled() && !unit.fileState().isEmpty()) {
            change.because(name + " is " + unit.fileState() + " and would not start at boot");
        }
    }

    /**
     * Puts a service's files right and enables it.
     *
     * @param restart whether it is also started, or restarted if it runs
     */
    public static Script activate(String name, ManagedFiles files, boolean restart) {
        return files.before(Scripts.watching(Services.class, "activate-unit")
                .with("unit", name)
                .with("restart", Boolean.toString(restart)));
    }

    /**
     * Puts a service's files right and restarts it, as a {@link Trial}.
     *
     * @param check defines {@code serves}, which says whether the service is healthy, and {@code explain}
     * @param probation how long a changed service must then keep running
     */
    public static RunScript tryOut(Host host, Trial trial, ManagedFiles files, Script check, Duration probation) {
        Script script = Script.of(Services.class, "try-unit")
                .using(check)
                .using(activate(trial.component(), files, false))
                .with("patience", Long.toString(STARTUP.toSeconds()))
                .with("probation", Long.toString(probation.toSeconds()));
        return RunScript.on(host.name(), trial.around(script)).within(STARTUP.multipliedBy(6));
    }

    /** Plans one of trueup's own units, which run a script once at boot and whenever something has drifted. */
    public static Change.Builder oneShot(Host host, String name, ManagedFiles files, Change.Builder change) {
        explainBoot(host.facts(), name, files.explain(change));
        return change.then(RunScript.on(host.name(), activate(name, files, true)));
    }
}
