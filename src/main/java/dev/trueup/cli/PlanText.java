package dev.trueup.cli;

import dev.trueup.engine.Change;
import dev.trueup.engine.Deferred;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan for people. What is the same on several hosts is shown once. */
final class PlanText {
    private static final String DETAIL = "      ";

    private final Comparator<Target> order;
    private final Style style;
    private final Scrubber scrub;

    /** A piece of text about one target. */
    private record Entry(Target target, String text) {}

    /** @param hosts their names, in the file's order */
    PlanText(List<String> hosts, Style style, Scrubber scrub) {
        this.order = Comparator.comparingInt(
                target -> target.host().map(hosts::indexOf).orElse(hosts.size()));
        this.style = style;
        this.scrub = scrub;
    }

    String render(Plan plan) {
        return work(plan) + remarks(plan) + style.bold(summary(plan)) + "\n";
    }

    /** Everything but the work and the summary. */
    String remarks(Plan plan) {
        return section(style.red("No access"), problems(plan, Problem.Kind.ACCESS))
                + section(style.red("Failed checks"), problems(plan, Problem.Kind.CHECK))
                + section(style.red("Refused"), problems(plan, Problem.Kind.REFUSAL))
                + section(
                        style.yellow("Unhealthy"),
                        plan.symptoms().stream().map(it -> new Entry(it.target(), scrub.evidence(it.message()))))
                + section(
                        style.cyan("Notices"),
                        plan.notices().stream().map(it -> new Entry(it.target(), scrub.text(it.message()))))
                + section(
                        style.yellow("Unreachable"),
                        plan.unreachable().entrySet().stream()
                                .map(it -> new Entry(Target.host(it.getKey()), scrub.evidence(it.getValue()))))
                + section(
                        "Left out by --limit or --only",
                        plan.leftOut().stream().map(it -> new Entry(it.target(), scrub.line(it.title()))));
    }

    private String work(Plan plan) {
        var text = new StringBuilder();
        Stream<Entry> entries = Stream.concat(
                plan.changes().stream().map(change -> new Entry(change.target(), describe(change))),
                plan.deferred().stream().map(later -> new Entry(later.target(), describe(later))));
        grouped(entries).forEach((targets, blocks) -> {
            text.append(style.bold(names(targets))).append('\n');
            blocks.forEach(text::append);
            text.append('\n');
        });
        return text.toString();
    }

    private String describe(Change change) {
        List<String> lines = new ArrayList<>();
        lines.add("  " + style.green("*") + " " + scrub.line(change.title()));
        change.reasons().forEach(reason -> lines.add(Words.hanging(DETAIL, DETAIL + "  ", scrub.text(reason))));
        scrub.text(change.diff()).lines().forEach(line -> lines.add(DETAIL + style.dim("| ") + diffLine(line)));
        if (!change.restarts().isEmpty()) {
            String quorum = change.disruption() == Disruption.QUORUM_MEMBER ? " (quorum member)" : "";
            lines.add(DETAIL + style.yellow("restarts " + String.join(", ", scrub.lines(change.restarts())) + quorum));
        }
        change.consent().ifPresent(kind -> lines.add(DETAIL + style.red("needs --allow " + kind)));
        return String.join("\n", lines) + "\n";
    }

    private String describe(Deferred later) {
        String disruption = switch (later.disruption()) {
            case NONE -> "";
            case RESTART -> style.yellow(" (may restart)");
            case DRAIN -> style.yellow(" (may drain the node)");
            case QUORUM_MEMBER -> style.yellow(" (may restart a quorum member)");
        };
        return "  " + style.cyan("?") + " " + scrub.line(later.what())
                + style.dim(": known after " + scrub.line(later.after())) + disruption + "\n";
    }

    private String diffLine(String line) {
        if (line.startsWith("--- ") || line.startsWith("+++ ") || line.startsWith("@@")) {
            return style.cyan(line);
        }
        if (line.startsWith("+")) {
            return style.green(line);
        }
        return line.startsWith("-") ? style.red(line) : line;
    }

    private Stream<Entry> problems(Plan plan, Problem.Kind kind) {
        return plan.problems().stream()
                .filter(problem -> problem.kind() == kind)
                .map(problem -> new Entry(problem.target(), scrub.evidence(problem.message())));
    }

    private String section(String heading, Stream<Entry> entries) {
        var text = new StringBuilder();
        grouped(entries)
                .forEach((targets, messages) -> messages.forEach(
                        message -> text.append(Words.hanging("  " + names(targets) + ": ", DETAIL, message))
                                .append('\n')));
        return text.isEmpty() ? "" : style.bold(heading) + "\n" + text + "\n";
    }

    /** Each text once, under the targets that share it. Of groups that start with one host, the widest is first. */
    private Map<List<Target>, List<String>> grouped(Stream<Entry> entries) {
        Map<String, Set<Target>> sharing = new LinkedHashMap<>();
        entries.forEach(entry -> sharing.computeIfAbsent(entry.text(), _ -> new LinkedHashSet<>())
                .add(entry.target()));
        Map<List<Target>, List<String>> groups =
                new TreeMap<>(Comparator.<List<Target>, Target>comparing(List::getFirst, order)
                        .thenComparing(List::size, Comparator.reverseOrder())
                        .thenComparing(PlanText::names));
        sharing.forEach((text, targets) -> groups.computeIfAbsent(
                        targets.stream().sorted(order).toList(), _ -> new ArrayList<>())
                .add(text));
        return groups;
    }

    private static String names(List<Target> targets) {
        return targets.stream().map(Target::toString).collect(Collectors.joining(", "));
    }

    private static String summary(Plan plan) {
        List<String> others = new ArrayList<>();
        long refusals = plan.problems().stream()
                .filter(problem -> problem.kind() == Problem.Kind.REFUSAL)
                .count();
        tally(others, plan.problems().size() - refusals, "failed check", "");
        tally(others, refusals, "refusal", "");
        tally(others, plan.symptoms().size(), "symptom", " of ill health");
        tally(others, plan.unreachable().size(), "unreachable host", "");
        tally(others, plan.leftOut().size(), "change", " left out by --limit or --only");
        return amountOfWork(plan) + (others.isEmpty() ? "" : " " + String.join(", ", others) + ".");
    }

    private static String amountOfWork(Plan plan) {
        if (plan.changes().isEmpty() && plan.deferred().isEmpty()) {
            return plan.hasDifferences() ? "No changes are possible." : "No changes.";
        }
        long restarting = plan.changes().stream()
                .filter(change -> change.disruption() != Disruption.NONE)
                .count();
        return "Plan: " + Words.count(plan.changes().size(), "change")
                + (restarting == 0 ? "" : " (" + restarting + " with a restart)")
                + (plan.deferred().isEmpty() ? "" : ", " + plan.deferred().size() + " more known later")
                + ".";
    }

    private static void tally(List<String> phrases, long number, String noun, String rest) {
        if (number > 0) {
            phrases.add(Words.count(number, noun) + rest);
        }
    }
}
