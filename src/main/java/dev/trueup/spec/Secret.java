package dev.trueup.spec;

/** Text that must not reach a log, a plan or a process's arguments. */
public record Secret(String reveal) {
    @Override
    public String toString() {
        return "********";
    }
}
