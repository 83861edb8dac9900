package dev.trueup.cli;

import dev.trueup.engine.Plan;
import dev.trueup.workflow.Operator;
import dev.trueup.workflow.Outcome;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What apply and reset say and ask: the plan, the question, and how it ended. */
final class Dialogue implements Operator {
    private final Screen screen;
    private final Confirmation confirmation;
    private Optional<Plan> shown = Optional.empty();
    private Optional<String> objection = Optional.empty();

    /**
     * Where a dialogue takes place.
     *
     * @param hosts their names, in the file's order
     * @param style of the stream that the plan goes to
     * @param makeRoom takes live progress off the terminal
     */
    record Screen(
            PrintWriter out,
            PrintWriter err,
            boolean json,
            List<String> hosts,
            Style style,
            Scrubber scrub,
            Runnable makeRoom) {
        PlanText planText() {
            return new PlanText(hosts, style, scrub);
        }
    }

    Dialogue(Screen screen, Confirmation confirmation) {
        this.screen = screen;
        this.confirmation = confirmation;
    }

    @Override
    public void show(Plan plan) {
        shown = Optional.of(plan);
        if (!screen.json()) {
            print(screen.out(), screen.planText().render(plan));
        }
    }

    @Override
    public boolean approves(Plan plan) {
        if (confirmation.isGiven()) {
            return true;
        }
        print(screen.err(), screen.json() ? screen.planText().render(plan) : "");
        objection = confirmation.objection();
        return objection.isEmpty();
    }

    /**
     * Reports the outcome and returns the exit code.
     *
     * @param success what to say if all went well
     */
    int conclude(String cluster, Outcome outcome, Path log, String success) {
        List<String> errors = objection.map(List::of).orElse(outcome.errors()).stream()
                .map(screen.scrub()::evidence)
                .toList();
        boolean done = outcome.ending() == Outcome.Ending.DONE;
        if (screen.json()) {
            print(screen.out(), OutputOption.toJson(json(cluster, outcome, errors, log)) + "\n");
        } else {
            print(screen.out(), news(outcome.last()) + (done ? summary(outcome, success) : ""));
        }
        if (!done) {
            errors.forEach(error -> print(screen.err(), Words.hanging("error: ", "    ", error) + "\n"));
            print(screen.err(), damage(outcome) + " Log: " + log + "\n");
            return ExitCode.ERROR;
        }
        return outcome.last().unreachable().isEmpty() ? ExitCode.OK : ExitCode.UNREACHABLE_HOSTS;
    }

    /** What the last plan has to say that the first did not; its symptoms are among the errors. */
    private String news(Plan last) {
        Plan unsaid = new Plan(
                List.of(),
                List.of(),
                unseen(last, Plan::problems),
                unseen(last, Plan::notices),
                List.of(),
                List.of(),
                shown.map(Plan::unreachable).equals(Optional.of(last.unreachable())) ? Map.of() : last.unreachable());
        String remarks = screen.planText().remarks(unsaid);
        return remarks.isEmpty() ? "" : "\n" + remarks;
    }

    private <T> List<T> unseen(Plan last, Function<Plan, List<T>> items) {
        List<T> seen = shown.map(items).orElse(List.of());
        return items.apply(last).stream().filter(item -> !seen.contains(item)).toList();
    }

    private String summary(Outcome outcome, String success) {
        Plan last = outcome.last();
        var text = new StringBuilder();
        if (!outcome.applied().isEmpty()) {
            text.append(screen.style()
                            .green("Made " + Words.count(outcome.applied().size(), "change") + "."))
                    .append('\n');
        }
        if (!last.leftOut().isEmpty()) {
            text.append(
                    "--limit or --only left out " + Words.count(last.leftOut().size(), "change") + ".\n");
        }
        if (last.unreachable().isEmpty()) {
            return text + success + "\n";
        }
        String hosts = String.join(", ", new TreeSet<>(last.unreachable().keySet()));
        return text + screen.style().yellow("Done, except for unreachable hosts: " + hosts + ".")
                + "\nRun the command again when they are back.\n";
    }

    private static String damage(Outcome outcome) {
        return outcome.ending() == Outcome.Ending.FAILED
                ? "Stopped after " + Words.count(outcome.applied().size(), "change")
                        + "; running the command again continues from here."
                : "Nothing was changed.";
    }

    private ObjectNode json(String cluster, Outcome outcome, List<String> errors, Path log) {
        var plans = new PlanJson(screen.scrub());
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("cluster", cluster)
                .put("result", PlanJson.word(outcome.ending()));
        errors.forEach(json.putArray("errors")::add);
        json.set("plan", shown.map(plans::render).orElse(null));
        json.set("applied", plans.changes(outcome.applied()));
        json.set("remaining", plans.render(outcome.last()));
        return json.put("log", log.toString());
    }

    private void print(PrintWriter stream, String text) {
        screen.makeRoom().run();
        stream.print(text);
        stream.flush();
    }
}
