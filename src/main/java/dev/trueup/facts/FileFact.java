package dev.trueup.facts;

import java.time.Instant;

/**
 * A file or folder on a host.
 *
 * @param text with private keys left out; empty unless the content was asked for
 */
public record FileFact(Instant modified, long size, String text) {}
