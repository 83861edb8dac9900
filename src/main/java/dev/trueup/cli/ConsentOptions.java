package dev.trueup.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The mixin for {@code --yes} and {@code --allow}. */
final class ConsentOptions {
    @Option(
            names = {"-y", "--yes"},
            description = "Approve the plan without being asked. Not enough for what needs --allow.")
    private boolean yes;

    @Option(
            names = "--allow",
            split = ",",
            paramLabel = "KIND",
            description = "Consent to a kind of change that destroys data or weakens security; repeatable.")
    private List<String> kinds = new ArrayList<>();

    boolean yes() {
        return yes;
    }

    /** Refuses any kind that the command does not know. */
    Set<String> allowed(List<String> known) {
        for (String kind : kinds) {
            if (!known.contains(kind)) {
                throw new CommandException(
                        "--allow names \"" + kind + "\", but this command knows only " + String.join(", ", known));
            }
        }
        return Set.copyOf(kinds);
    }
}
