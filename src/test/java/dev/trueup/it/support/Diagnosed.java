package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.lab.Await;
import dev.trueup.lab.Output;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One run of {@code trueup doctor -o json}. */
public record Diagnosed(Output output) {
    public static Diagnosed of(TestLab lab, String... flags) {
        Diagnosed run = new Diagnosed(lab.trueup(Stream.concat(Stream.of("doctor", "-o", "json"), Stream.of(flags))
                        .toArray(String[]::new))
                .run());
        assertThat(run.json().has("findings")).as(run.toString()).isTrue();
        assertThat(run.output.exitCode()).isEqualTo(run.causes().isEmpty() ? 0 : 1);
        return run;
    }

    /** The first diagnosis that passes a test, for trouble that takes a while to show or to pass. */
    public static Diagnosed await(TestLab lab, String what, Predicate<Diagnosed> wanted) {
        List<Diagnosed> runs = new ArrayList<>();
        Await.until(
                what,
                Duration.ofSeconds(90),
                () -> runs.add(of(lab)) && wanted.test(runs.getLast()),
                () -> runs.getLast().toString());
        return runs.getLast();
    }

    public JsonNode json() {
        return Cluster.json(output);
    }

    /** Each as "check target". */
    public List<String> causes() {
        return json().path("findings").valueStream().map(Diagnosed::name).toList();
    }

    /** The summaries, evidence and fixes of the causes of a name; empty text if there is none. */
    public String about(String cause) {
        return named(cause)
                .flatMap(finding -> Stream.of(
                                Stream.of(finding.path("summary")),
                                finding.path("evidence").valueStream(),
                                Stream.of(finding.path("fix")))
                        .flatMap(Function.identity()))
                .map(JsonNode::asString)
                .collect(Collectors.joining("\n"));
    }

    public List<String> consequencesOf(String cause) {
        return named(cause)
                .flatMap(finding -> finding.path("consequences").valueStream())
                .map(Diagnosed::name)
                .toList();
    }

    /** The probe's ways that worked, or failed, each as "kind from to". */
    public List<String> traffic(boolean works) {
        return json().path("traffic")
                .valueStream()
                .filter(way -> way.path("works").asBoolean() == works)
                .map(way -> Stream.of("kind", "from", "to")
                        .map(field -> way.path(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private Stream<JsonNode> named(String cause) {
        return json().path("findings")
                .valueStream()
                .filter(finding -> name(finding).equals(cause));
    }

    private static String name(JsonNode finding) {
        return finding.path("check").asString() + " " + finding.path("target").asString();
    }

    @Override
    public String toString() {
        return output.stdout() + output.stderr();
    }
}
