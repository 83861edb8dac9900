package dev.trueup.cli;

import picocli.CommandLine.Command;

/** {@code trueup certs}. */
@Command(name = "certs")
final class CertsCommand {}
