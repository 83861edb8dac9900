package dev.trueup.workflow.turns;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.Plan;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Work on the hosts' own systems, done to each in its turn and in this order.
 *
 * @param ifRequired reboot only a host that asks for it
 */
public record Maintenance(boolean upgradePackages, Optional<String> command, boolean reboot, boolean ifRequired) {
    private static final Duration DEADLINE = Duration.ofMinutes(20);

    /**
     * Plans it for a cluster that is healthy and matches its file, and refuses any other.
     *
     * @param differences what apply would do, short of an upgrade
     */
    public Plan plan(Situation situation, Plan differences, Scope scope, Fleet fleet, Consumer<String> regainLock) {
        Findings findings = new Findings();
        situation.facts().silent().keySet().stream()
                .filter(name -> scope.covers(Target.host(name))
                        || situation.silentKeepers().stream()
                                .anyMatch(keeper -> keeper.name().equals(name)))
                .forEach(name -> findings.failAccess(
                        Target.host(name), "cannot be reached; bring it back, or leave a worker out with --limit"));
        differences.symptoms().forEach(symptom -> findings.failCheck(symptom.target(), symptom.message()));
        if (differences.hasDifferences()) {
            findings.failCheck(
                    Target.CLUSTER,
                    "the cluster differs from its file, which a restart might bring into force; run trueup apply first");
            return findings.toPlan(Map.of());
        }
        List<Host> hosts = Parallel.flatMap(
                situation.hosts(),
                host -> scope.covers(host.target()) && hasWork(fleet, host) ? List.of(host) : List.of());
        HostProxy proxy = HostProxy.of(situation);
        Batches.plan(
                situation,
                hosts,
                (host, turn, takeOut) -> {
                    Milestone done = new Milestone("maintained", host.target());
                    takeOut.because("it is to be maintained");
                    findings.change(work(
                                    situation.spec(),
                                    host,
                                    proxy,
                                    new Reboot(host.name(), ifRequired, turn.stepDown(), regainLock),
                                    findings)
                            .follows(Stage.drained(host))
                            .provides(done));
                    return List.of(done);
                },
                findings);
        return findings.toPlan(Map.of()).withProblems(Budgets.check(fleet, situation, hosts));
    }

    private boolean hasWork(Fleet fleet, Host host) {
        return upgradePackages || command.isPresent() || !ifRequired || Reboot.isRequired(fleet.shell(host.name()));
    }

    private Change.Builder work(ClusterSpec spec, Host host, HostProxy proxy, Reboot restart, Findings findings) {
        Change.Builder change = Change.on(host.target(), "maintain")
                .disrupts(Turn.disruption(spec, host), reboot ? "the host" : "whatever the work does");
        if (upgradePackages) {
            if (Stream.of("apt-get", "dnf")
                    .allMatch(manager -> host.facts().program(manager).isEmpty())) {
                findings.failCheck(host.target(), "has neither apt-get nor dnf; leave it out with --limit");
            }
            Script script = proxy.into(Script.of(Maintenance.class, "upgrade-packages"), List.of());
            change.because("upgrades its packages")
                    .then(RunScript.on(host.name(), script).within(DEADLINE));
        }
        command.ifPresent(text -> change.because("runs: " + text)
                .then(RunScript.on(host.name(), new Hooks(spec, host).onHost(text))
                        .within(DEADLINE)));
        return reboot
                ? change.because(ifRequired ? "reboots if it asks for that" : "reboots")
                        .then(restart)
                : change;
    }
}
