package dev.trueup.workflow.recovery;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.RebuildIntent;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.etcd.EtcdPart;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The changes that restore and recover share. They run one after the other. */
final class Rebuild {
    static final Duration DATA_DEADLINE = Duration.ofMinutes(20);

    private final Situation situation;
    private final Findings findings;
    private final List<Host> keepers;
    private final Turns turns;

    Rebuild(Situation situation, Findings findings) {
        this.situation = situation;
        this.findings = findings;
        this.turns = new Turns(findings);
        this.keepers = situation.hosts().stream()
                .filter(host -> situation.spec().keepsCluster(host.spec()))
                .toList();
    }

    void then(Change.Builder change) {
        turns.then(change);
    }

    /** The note goes to every host before the first is stopped. */
    Change.Builder stop(RebuildIntent intent) {
        Script stop =
                Scripts.watching(Rebuild.class, "stop-control-plane").using(Script.of(Rebuild.class, "set-aside"));
        return Change.on(Target.CLUSTER, "stop the control plane")
                .because("on " + names(keepers) + "; the API is down until the end, and other pods keep running")
                .disrupts(Disruption.QUORUM_MEMBER, "etcd and the API servers")
                .then(everywhere(_ -> note(intent.text())))
                .then(everywhere(_ -> stop));
    }

    /** The founder's staged data become the cluster; which host that is, is asked when the change runs. */
    Change.Builder replaceData(Supplier<Host> founder) {
        return Change.on(Target.CLUSTER, "replace the data of etcd")
                .because(
                        "the present data of every member are set aside in " + Layout.ETCD_DATA + "/trueup-discarded-*")
                .then(context -> {
                    // The founder's come first, so that there is no moment without any.
                    Host first = founder.get();
                    RunScript.on(first.name(), replacing(true)).run(context);
                    List<Host> others = new ArrayList<>(Etcd.hosts(situation));
                    others.remove(first);
                    onEach(others, _ -> replacing(false)).run(context);
                })
                .then(everywhere(_ -> note("")));
    }

    void deferStart() {
        findings.defer(
                Target.CLUSTER,
                "all that apply would do, which starts the control plane and joins the other members",
                "the data are in place",
                Disruption.QUORUM_MEMBER);
    }

    Step everywhere(Function<Host, Script> script) {
        return onEach(keepers, script);
    }

    /** A script of this package with etcd's programs at hand; the image is kubeadm's choice if none is given. */
    Script withTools(String name, Host host, String image) {
        return Scripts.phases(Rebuild.class, name, situation.on(host))
                .using(staging())
                .using(Script.of(Rebuild.class, "etcd-tools"))
                .with("image", image)
                .with("member", host.name());
    }

    static Script staging() {
        return Script.of(Rebuild.class, "staging");
    }

    static String names(List<Host> hosts) {
        return hosts.stream().map(Host::name).collect(Collectors.joining(", "));
    }

    /** Waits for all, even if one fails, so that no step outlives the lock. */
    private static Step onEach(List<Host> hosts, Function<Host, Script> script) {
        return context -> {
            List<String> errors = Parallel.flatMap(hosts, host -> {
                try {
                    RunScript.on(host.name(), script.apply(host)).run(context);
                    return List.of();
                } catch (Failure | RemoteException e) {
                    return List.of(host.name() + ": " + e.getMessage());
                }
            });
            if (!errors.isEmpty()) {
                throw new Failure(String.join("\n", errors));
            }
        };
    }

    private static Script replacing(boolean founds) {
        return Script.of(Rebuild.class, "use-staged")
                .using(staging())
                .using(Scripts.owning(Scripts.watching(EtcdPart.class, "set-data-aside")))
                .with("founds", Boolean.toString(founds));
    }

    private static Script note(String text) {
        return Scripts.owning(Script.of(Rebuild.class, "record-intent"))
                .with("path", RebuildIntent.PATH)
                .with("text", text);
    }
}
