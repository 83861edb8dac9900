package dev.trueup.remote;

/** A host cannot be used. The message names the cause and, where there is one, the remedy. */
public final class RemoteException extends RuntimeException {
    /** Only {@code UNREACHABLE} can pass by itself; the others are never retried. */
    public enum Kind {
        UNREACHABLE,
        AUTHENTICATION,
        HOST_KEY,
        SUDO,
        CONFIGURATION
    }

    private final Kind kind;

    public RemoteException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
