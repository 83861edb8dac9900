package dev.trueup.remote;

import dev.trueup.spec.Secret;
import java.util.Optional;

/** Passwords from flags or the environment, for the hops to which the file gives none. */
public record Passwords(Optional<Secret> login, Optional<Secret> become) {}
