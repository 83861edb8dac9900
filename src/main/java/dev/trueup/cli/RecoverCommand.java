package dev.trueup.cli;

import picocli.CommandLine.Command;

/** {@code trueup recover}. */
@Command(name = "recover")
final class RecoverCommand {}
