package dev.trueup.workflow.doctor;

import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.spec.HostSpec;

/** Hosts that do not answer, or do not let trueup in. */
final class AccessCheck implements Check {
    private static final String NAME = "access";

    @Override
    public void examine(Examination seen, Casebook casebook) {
        for (HostSpec host : seen.spec().hosts()) {
            Facts.Silence silence = seen.facts().silent().get(host.name());
            if (silence == null) {
                continue;
            }
            Target target = Target.host(host.name());
            Casebook.Entry entry = silence.unreachable()
                    ? casebook.add(
                                    NAME,
                                    target,
                                    "The host does not answer over SSH.",
                                    "Start the host or mend the network to it. If it is gone for good, take it out of"
                                            + " the cluster file and run trueup apply --prune.")
                            .breaks(Piece.machine(host.name()))
                    : casebook.add(
                            NAME,
                            target,
                            "The host answers, but trueup cannot work on it.",
                            "Correct the ssh settings in the cluster file, or the account on the host.");
            entry.evidence(silence.reason());
            if (host.isControlPlane()) {
                entry.breaks(Piece.API);
            }
        }
        seen.members().stream()
                .filter(host -> !seen.vitals().containsKey(host.name()))
                .forEach(host -> casebook.add(
                        NAME,
                        host.target(),
                        "The host did not finish answering about its disks and ports.",
                        "Run doctor again. If it stays so, look for a mount that hangs; the run's log has the error."));
    }
}
