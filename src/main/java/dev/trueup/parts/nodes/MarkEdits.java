package dev.trueup.parts.nodes;

import dev.trueup.engine.Change;
import dev.trueup.facts.NodeFact;
import dev.trueup.kubeadm.KubeletSettings;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Diffs;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** What must be set on a Node and taken off it. Marks that are neither the file's nor kubeadm's are never among them. */
final class MarkEdits {
    private static final Mark CONTROL_PLANE_LABEL = Mark.label(NodeFact.CONTROL_PLANE_LABEL);
    static final Mark CONTROL_PLANE_TAINT = Mark.taint(CONTROL_PLANE_LABEL.key(), "NoSchedule");

    private static final Mark NO_BALANCER = Mark.label("node.kubernetes.io/exclude-from-external-load-balancers");
    private static final Mark CRI_SOCKET = Mark.annotation("kubeadm.alpha.kubernetes.io/cri-socket");
    private static final Mark UNMARKED = new Mark(Mark.Kind.TAINT, KubeletSettings.UNMARKED_TAINT.identity());

    private final Map<Mark, String> present;
    private final Map<Mark, String> writes = new TreeMap<>();
    // Always, since a Node that has not registered yet may come with it.
    private final Set<Mark> removals = new TreeSet<>(Set.of(UNMARKED));
    private final List<String> reasons = new ArrayList<>();

    /** @param present nothing for a Node that is yet to register */
    MarkEdits(ClusterSpec spec, HostSpec host, Map<Mark, String> present) {
        this.present = present;
        Map<Mark, String> declared = Mark.in(spec.nodeOf(host));
        Set<Mark> owned = OwnedMarks.read(present);
        Map<Mark, String> wanted = kubeadmMarks(spec, host);
        // Of kubeadm's marks only the presence counts, unless it was the file that gave one another value.
        wanted.replaceAll((mark, value) -> owned.contains(mark) ? value : present.getOrDefault(mark, value));
        wanted.putAll(declared);

        wanted.forEach(this::want);
        owned.stream()
                .filter(mark -> !wanted.containsKey(mark))
                .sorted()
                .forEach(mark -> remove(mark, "is no longer in the file"));
        if (host.isControlPlane() && !wanted.containsKey(CONTROL_PLANE_TAINT) && !owned.contains(CONTROL_PLANE_TAINT)) {
            remove(CONTROL_PLANE_TAINT, "keeps work off a worker");
        }
        if (!host.isControlPlane() && present.containsKey(CONTROL_PLANE_LABEL)) {
            Stream.of(CONTROL_PLANE_LABEL, NO_BALANCER, CONTROL_PLANE_TAINT)
                    .filter(mark -> !wanted.containsKey(mark) && !owned.contains(mark))
                    .forEach(mark -> remove(mark, "is a control plane's"));
        }
        remove(UNMARKED, "is left from its join");
        record(declared.keySet());
    }

    private static Map<Mark, String> kubeadmMarks(ClusterSpec spec, HostSpec host) {
        Map<Mark, String> marks = new TreeMap<>();
        if (host.isControlPlane()) {
            marks.put(CONTROL_PLANE_LABEL, "");
            marks.put(NO_BALANCER, "");
            if (!host.isWorker()) {
                marks.put(CONTROL_PLANE_TAINT, "");
            }
        }
        // kubeadm's upgrades read the socket from here before 1.34.
        if (!spec.release().hasInstanceConfig()) {
            marks.put(CRI_SOCKET, Layout.CRI_SOCKET);
        }
        return marks;
    }

    private void want(Mark mark, String value) {
        if (!value.equals(present.get(mark))) {
            writes.put(mark, value);
            reasons.add(mark + (present.containsKey(mark) ? " has another value" : " is missing"));
        }
    }

    private void remove(Mark mark, String why) {
        if (present.containsKey(mark)) {
            removals.add(mark);
            reasons.add(mark + " " + why);
        }
    }

    private void record(Set<Mark> declared) {
        Optional<String> record = OwnedMarks.write(declared);
        if (record.equals(Optional.ofNullable(present.get(OwnedMarks.RECORD)))) {
            return;
        }
        record.ifPresentOrElse(text -> writes.put(OwnedMarks.RECORD, text), () -> removals.add(OwnedMarks.RECORD));
        if (reasons.isEmpty()) {
            reasons.add(OwnedMarks.RECORD + " does not list the file's marks");
        }
    }

    /** Adds the reasons, the diff and the evictions to a change. */
    Change.Builder explain(Change.Builder change, String node) {
        writes.keySet().stream()
                .filter(Mark::evicts)
                .forEach(taint -> change.restarts("pods that do not tolerate " + taint + " (they are evicted)"));
        Map<Mark, String> before = new TreeMap<>(present);
        before.keySet().removeIf(mark -> !writes.containsKey(mark) && !removals.contains(mark));
        return change.because(reasons).diff(Diffs.unified("Node " + node, lines(before), lines(writes)));
    }

    private static String lines(Map<Mark, String> marks) {
        return marks.entrySet().stream()
                .filter(entry -> !entry.getKey().equals(OwnedMarks.RECORD))
                .map(entry -> entry.getKey().kind().word() + " " + spelled(entry.getKey(), entry.getValue()) + "\n")
                .collect(Collectors.joining());
    }

    private static String spelled(Mark mark, String value) {
        return mark.kind() == Mark.Kind.TAINT ? mark.asTaint(value).toString() : mark.key() + "=" + value;
    }

    /** Gives mark-node.sh the edits. */
    Script into(Script script) {
        ObjectNode metadata = Yaml.object();
        List<String> newTaints = new ArrayList<>();
        List<String> oldTaints = new ArrayList<>();
        for (Mark mark : removals) {
            if (mark.kind() == Mark.Kind.TAINT) {
                oldTaints.add(mark.key());
            } else {
                metadata.withObjectProperty(mark.kind().plural()).putNull(mark.key());
            }
        }
        writes.forEach((mark, value) -> {
            if (mark.kind() == Mark.Kind.TAINT) {
                oldTaints.add(mark.key());
                newTaints.add(json(mark.asTaint(value)));
            } else {
                metadata.withObjectProperty(mark.kind().plural()).put(mark.key(), value);
            }
        });
        return script.with("labels", metadata.withObjectProperty("labels").toString())
                .with("annotations", metadata.withObjectProperty("annotations").toString())
                .with("old_taints", oldTaints)
                .with("new_taints", newTaints);
    }

    private static String json(NodeFact.NodeTaint taint) {
        return Yaml.object()
                .put("key", taint.key())
                .put("value", taint.value())
                .put("effect", taint.effect())
                .toString();
    }
}
