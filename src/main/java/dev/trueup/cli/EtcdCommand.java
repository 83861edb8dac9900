package dev.trueup.cli;

import picocli.CommandLine.Command;

/** {@code trueup etcd}. */
@Command(name = "etcd")
final class EtcdCommand {}
