package dev.trueup.artifacts;

/** An artifact is missing or damaged. The message names it, the place and the cause. */
public final class ArtifactException extends RuntimeException {
    public ArtifactException(String message) {
        super(message);
    }
}
