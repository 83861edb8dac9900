package dev.trueup.cli;

import picocli.CommandLine.Command;

/** {@code trueup etcd}. */
@Command(name = "etcd", description = "Look after etcd.", subcommands = EtcdDefragCommand.class)
final class EtcdCommand {}
