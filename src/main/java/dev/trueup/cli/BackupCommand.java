package dev.trueup.cli;

import picocli.CommandLine.Command;

/** {@code trueup backup}. */
@Command(name = "backup")
final class BackupCommand {}
