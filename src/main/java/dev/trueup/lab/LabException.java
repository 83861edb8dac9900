package dev.trueup.lab;

/** The lab cannot do what was asked. The message says why, for the user. */
public final class LabException extends RuntimeException {
    public LabException(String message) {
        super(message);
    }

    public LabException(String message, Throwable cause) {
        super(message, cause);
    }
}
