package dev.trueup.workflow.doctor;

import dev.trueup.engine.Change;
import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Membership;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that the checks judge.
 *
 * @param vitals by host; a member that is missing did not give them
 * @param probe empty unless it was asked for
 */
record Examination(ClusterSpec spec, Facts facts, Plan plan, Map<String, Vitals> vitals, Optional<ProbeResult> probe) {

    /** The hosts that answered and have been in the cluster. The others are merely differences from the file. */
    static List<Host> members(ClusterSpec spec, Facts facts) {
        return Host.observed(spec, facts).stream()
                .filter(host -> !Membership.isNewcomer(host) || host.facts().has(Layout.ETCD_MEMBER))
                .toList();
    }

    List<Host> members() {
        return members(spec, facts);
    }

    /** Whether the file gives a host this static pod. */
    boolean hasPod(HostSpec host, StaticPod pod) {
        return pod.equals(StaticPod.ETCD) ? spec.isEtcdMember(host) : host.isControlPlane();
    }

    Vitals vitals(Host host) {
        return vitals.getOrDefault(host.name(), Vitals.NONE);
    }

    /** A component on every host that has it. */
    List<Piece> everywhere(StaticPod pod) {
        return spec.hosts().stream()
                .filter(host -> hasPod(host, pod))
                .map(host -> Piece.component(pod.name(), host.name()))
                .toList();
    }

    /** The change that would give a component other files or objects, as opposed to merely starting it. */
    Optional<Change> repairOf(String component, Target target) {
        return plan.changes().stream()
                .filter(change -> change.target().equals(target) && concerns(change, component))
                .filter(change -> !change.diff().isEmpty()
                        || change.reasons().stream().anyMatch(reason -> reason.contains("missing")))
                .findFirst();
    }

    /** What to do about a component that fails for a reason that only its log knows. */
    String fixFor(String component, Target target) {
        return repairOf(component, target)
                .map(change -> "Run trueup apply, which will %s: %s."
                        .formatted(change.title(), String.join("; ", change.reasons())))
                .orElse("Remove the cause that its last lines name, in the cluster file if it is a setting, and run"
                        + " trueup apply.");
    }

    static boolean concerns(Change change, String component) {
        return List.of(change.title().split(" ", -1)).contains(component);
    }
}
