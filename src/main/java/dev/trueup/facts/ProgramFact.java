package dev.trueup.facts;

import java.util.Optional;

/**
 * A program on root's PATH.
 *
 * @param version the x.y.z that it reports; empty if it was not asked or does not run
 */
public record ProgramFact(String path, Optional<String> version) {}
