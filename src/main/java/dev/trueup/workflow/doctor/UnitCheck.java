package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.facts.UnitFact;
import dev.trueup.parts.Scripts;
import java.util.List;
import java.util.Set;

/** containerd and the kubelet: stopped, exiting again and again, or unwell. */
final class UnitCheck implements Check {
    private static final String KUBELET = "kubelet";

    /** The second needs the first. */
    static final List<String> UNITS = List.of("containerd", KUBELET);

    @Override
    public void examine(Examination seen, Casebook casebook) {
        for (Host host : seen.members()) {
            UNITS.forEach(name -> examine(seen, host, name, casebook));
        }
    }

    private static void examine(Examination seen, Host host, String name, Casebook casebook) {
        UnitFact unit = host.facts().unit(name);
        String subject = name.equals(KUBELET) ? "The kubelet" : name;
        String state = "systemd says that it is " + unit.state()
                + (unit.fileState().isEmpty() ? " and has no unit file" : " and " + unit.fileState());
        Piece itself = Piece.component(name, host.name());
        if (Set.of("inactive", "deactivating").contains(unit.state())) {
            casebook.add("unit", host.target(), subject + " is stopped.", "Run trueup apply, which starts it.")
                    .evidence(state)
                    .breaks(itself);
        } else if (!unit.active()
                || (name.equals(KUBELET) && !host.facts().lines("healthy").contains(KUBELET))) {
            String trouble = unit.active() ? " runs, but fails its health check." : " exits instead of running.";
            casebook.add("unit", host.target(), subject + trouble, seen.fixFor(name, host.target()))
                    .evidence(state)
                    .quoting(host.name(), Scripts.unitLog(name))
                    .explainedBy(Piece.machine(host.name()), Piece.component("containerd", host.name()), itself)
                    .breaks(itself);
        }
    }
}
