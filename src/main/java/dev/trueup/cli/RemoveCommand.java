package dev.trueup.cli;

import picocli.CommandLine.Command;

/** {@code trueup remove}. */
@Command(name = "remove")
final class RemoveCommand {}
