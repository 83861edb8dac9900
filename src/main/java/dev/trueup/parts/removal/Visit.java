package dev.trueup.parts.removal;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Cleaning;
import dev.trueup.parts.Membership;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.HostSettings;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Names;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Works on a host that is not in the file, if the machine at its address is shown to be that host of this cluster.
 *
 * @param whyNotCleaned gets the reason if it is not, and the step then succeeds
 */
record Visit(Situation situation, Leaver leaver, Map<String, String> whyNotCleaned) {
    static final String ETCD_CA = Layout.certificate("etcd/ca");

    private static final Duration DEADLINE = Duration.ofSeconds(30);

    Step stoppingControlPlane() {
        return context -> run(context, _ -> Departure.stopControlPlane());
    }

    Step cleaning() {
        boolean managesEtcd = !situation.spec().etcdMembers().isEmpty();
        return context -> run(context, seen -> Cleaning.script(situation.spec(), managesEtcd && seen.heldMember()));
    }

    private void run(StepContext context, Function<Identity, Script> work) {
        if (whyNotCleaned.containsKey(leaver.name())) {
            return;
        }
        try {
            attempt(context.fleet(), work).ifPresent(why -> whyNotCleaned.put(leaver.name(), why));
        } catch (RemoteException e) {
            whyNotCleaned.put(leaver.name(), String.valueOf(e.getMessage()));
        }
    }

    /** Returns why nothing was done, unless nothing was left to do. */
    private Optional<String> attempt(Fleet fleet, Function<Identity, Script> work) {
        // The address is the node's own word, and goes to ssh.
        Optional<String> address = leaver.address().filter(Names::isAddress);
        if (address.isEmpty()) {
            return Optional.of("the cluster knows no address of it");
        }
        if (isTaken(address.get())) {
            return Optional.of(address.get() + " now belongs to another host of this cluster");
        }
        Shell shell = fleet.shell(new HostSpec(
                leaver.name(),
                address.get(),
                List.of(),
                Set.of(),
                situation.spec().ssh(),
                List.of(),
                HostSettings.NONE));
        Script question = Script.of(Visit.class, "identify");
        Result answer = shell.read(question, DEADLINE);
        // A machine that lets SSH in and then hangs is a common reason for a removal.
        if (!answer.succeeded()) {
            return Optional.of("the machine at " + address.get() + " does not say which host it is");
        }
        Identity seen = Identity.parse(answer.stdout());
        if (isSameMachine(seen) && seen.isBlank()) {
            return Optional.empty();
        }
        if (!isSameMachine(seen) || !isOfThisCluster(seen)) {
            return Optional.of("the machine at " + address.get() + " is not shown to be that host of this cluster");
        }
        Script script = work.apply(seen);
        Failure.unlessSucceeded(script, shell.change(script, Cleaning.DEADLINE));
        return Optional.empty();
    }

    private boolean isTaken(String address) {
        return Unlisted.isListedAddress(situation, address)
                || situation.api().stream()
                        .flatMap(api -> api.nodes().values().stream())
                        .anyMatch(node -> !node.name().equals(leaver.name())
                                && node.ready()
                                && node.internalIps().contains(address));
    }

    private boolean isSameMachine(Identity seen) {
        return leaver.node()
                .map(node -> node.machineId().equals(seen.machineId()))
                .orElseGet(() -> seen.isBlank() || seen.memberName().equals(leaver.name()));
    }

    private boolean isOfThisCluster(Identity seen) {
        HostFacts reference = situation.controlPlane().facts();
        return isSame(seen.authority(), Membership.authority(reference))
                || isSame(seen.etcdAuthority(), Certificates.at(reference, ETCD_CA));
    }

    private static boolean isSame(Optional<X509Certificate> one, Optional<X509Certificate> other) {
        return one.isPresent() && other.isPresent() && Certificates.sameAuthority(one.get(), other.get());
    }
}
