package dev.trueup.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The mixin for {@code --confirm-dead}. */
final class ConfirmDeadOption {
    @Option(
            names = "--confirm-dead",
            paramLabel = "HOST[,HOST...]",
            description = "Vouch that these hosts are off, or have lost their data; repeatable.")
    private List<String> lists = new ArrayList<>();

    Set<String> names() {
        List<String> names = LimitOption.names(lists);
        if (names.contains("")) {
            throw new CommandException("--confirm-dead has an empty name");
        }
        return Set.copyOf(names);
    }
}
