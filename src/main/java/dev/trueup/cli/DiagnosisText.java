package dev.trueup.cli;

import dev.trueup.workflow.doctor.Diagnosis;
import dev.trueup.workflow.doctor.Finding;
import dev.trueup.workflow.doctor.Traffic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A diagnosis for people. The same trouble on several hosts is shown once. */
record DiagnosisText(Style style, Scrubber scrub) {
    private static final String INDENT = "   ";

    /** Of hosts with the same trouble, so many show their evidence. */
    private static final int MOST_WITNESSES = 3;

    String render(Diagnosis diagnosis) {
        Collection<List<Diagnosis.Fault>> groups = alike(diagnosis.faults(), Diagnosis.Fault::cause);
        var text = new StringBuilder();
        int number = 0;
        for (List<Diagnosis.Fault> group : groups) {
            text.append(describe(++number, group)).append('\n');
        }
        text.append(traffic(diagnosis.traffic()));
        diagnosis.unchecked().forEach(what -> text.append("Not checked: " + scrub.line(what) + "\n"));
        String verdict = diagnosis.healthy()
                ? style.green("Nothing is wrong with " + diagnosis.cluster() + ".")
                : style.red(Words.count(groups.size(), "problem") + " in " + diagnosis.cluster() + ".");
        return text + verdict + "\n";
    }

    private String describe(int number, List<Diagnosis.Fault> group) {
        List<Finding> causes = group.stream().map(Diagnosis.Fault::cause).toList();
        List<String> lines = new ArrayList<>(List.of(style.bold(number + ". " + headline(causes))));
        for (Finding cause : causes.subList(0, Math.min(causes.size(), MOST_WITNESSES))) {
            String bar = style.dim(causes.size() == 1 ? "| " : cause.target() + " | ");
            scrub.evidence(String.join("\n", cause.evidence())).lines().forEach(line -> lines.add(INDENT + bar + line));
        }
        List<Finding> consequences =
                group.stream().flatMap(fault -> fault.consequences().stream()).toList();
        alike(consequences, Function.identity()).forEach(same -> lines.add(INDENT + "Explains: " + headline(same)));
        lines.add(INDENT + style.green("Fix: ") + scrub.line(causes.getFirst().fix()));
        return String.join("\n", lines) + "\n";
    }

    private String headline(List<Finding> same) {
        String targets =
                same.stream().map(it -> it.target().toString()).distinct().collect(Collectors.joining(", "));
        return targets + ": " + scrub.line(same.getFirst().summary());
    }

    private static <T> Collection<List<T>> alike(List<T> items, Function<T, Finding> finding) {
        return items.stream()
                .collect(Collectors.groupingBy(
                        finding.andThen(it -> List.of(it.summary(), it.fix())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    private static String traffic(List<Traffic> ways) {
        var text = new StringBuilder();
        for (Traffic.Kind kind : Traffic.Kind.values()) {
            List<Traffic> tried =
                    ways.stream().filter(way -> way.kind() == kind).toList();
            String name = switch (kind) {
                case POD -> "Pod to pod";
                case SERVICE -> "Pod to Service";
                case DNS -> "DNS lookup";
            };
            if (!tried.isEmpty()) {
                text.append(name + ": " + tried.stream().filter(Traffic::works).count() + " of " + tried.size()
                        + " worked\n");
            }
        }
        return text.toString();
    }
}
