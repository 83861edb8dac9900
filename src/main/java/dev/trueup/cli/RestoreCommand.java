package dev.trueup.cli;

import picocli.CommandLine.Command;

/** {@code trueup restore}. */
@Command(name = "restore")
final class RestoreCommand {}
