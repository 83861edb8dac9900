package dev.trueup.workflow.doctor;

/**
 * One way that a probe pod tried.
 *
 * @param from the pod's node
 * @param to the other pod's node, the Service's address, or the name that was looked up
 * @param detail the client's last words if it failed
 */
public record Traffic(Kind kind, String from, String to, boolean works, String detail) {
    /** What was at the other end. */
    public enum Kind {
        POD,
        SERVICE,
        DNS
    }
}
