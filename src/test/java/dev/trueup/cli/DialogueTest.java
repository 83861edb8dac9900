package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Plan;
import dev.trueup.spec.Secret;
import dev.trueup.workflow.Outcome;
import dev.trueup.workflow.Outcome.Ending;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class DialogueTest {
    private static final Plan PLAN = Plans.of(Plans.change("w1", "Join"));
    private static final Path LOG = Path.of("run.log");

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource({"y,true", "YES,true", "n,false", "'',false", "yesterday,false"})
    void applyNeedsAYes(String answer, boolean approved) {
        Dialogue dialogue = dialogue(false, new Confirmation.YesOrNo(false, prompter(answer + "\n", true)));

        dialogue.show(PLAN);

        assertThat(dialogue.approves(PLAN)).isEqualTo(approved);
        assertThat(out.toString()).contains("* Join").doesNotContain("[y/N]");
        assertThat(err.toString()).contains("[y/N]").doesNotContain("* Join");
    }

    @Test
    void withNobodyToAskApplyNamesTheFlag() {
        for (Prompter nobody : List.of(prompter("y\n", false), prompter("", true))) {
            err.getBuffer().setLength(0);
            Dialogue dialogue = dialogue(false, new Confirmation.YesOrNo(false, nobody));

            assertThat(dialogue.approves(PLAN)).isFalse();
            assertThat(dialogue.conclude("demo", new Outcome(Ending.DECLINED, List.of(), PLAN, List.of()), LOG, ""))
                    .isEqualTo(1);
            assertThat(err.toString()).contains("error: ", "--yes", "Nothing was changed.");
        }
    }

    @Test
    void resetNeedsTheName() {
        assertThat(typedName(false, prompter("demo\n", true))).isEmpty();
        assertThat(typedName(false, prompter("demo\n", false))).isEmpty();
        assertThat(typedName(false, prompter("yes\n", true))).isPresent();
        assertThat(typedName(false, prompter("", false)).orElseThrow()).contains("--allow reset");
        assertThat(typedName(true, prompter("", false)).orElseThrow()).contains("--yes is not enough");
    }

    @Test
    void withJsonStdoutIsOneDocumentAndTheQuestionComesWithThePlan() {
        Dialogue dialogue = dialogue(true, new Confirmation.YesOrNo(false, prompter("y\n", true)));
        dialogue.show(PLAN);
        dialogue.approves(PLAN);

        int exitCode =
                dialogue.conclude("demo", new Outcome(Ending.DONE, PLAN.changes(), Plans.EMPTY, List.of()), LOG, "");

        JsonNode json = JsonMapper.shared().readTree(out.toString());
        assertThat(exitCode).isZero();
        assertThat(json.path("result").asString()).isEqualTo("done");
        assertThat(json.at("/applied/0/title").asString()).isEqualTo("Join");
        assertThat(json.at("/remaining/changes")).isEmpty();
        assertThat(err.toString()).containsSubsequence("* Join", "[y/N]");
    }

    @Test
    void unreachableHostsAreListedInsteadOfSuccess() {
        Plan last = Plans.findings().toPlan(Map.of("w2", "no route"));

        assertThat(approved().conclude("demo", new Outcome(Ending.DONE, List.of(), last, List.of()), LOG, "Fine."))
                .isEqualTo(3);
        assertThat(out.toString())
                .contains("w2: no route", "unreachable hosts: w2.")
                .doesNotContain("Fine.");
    }

    @Test
    void aFailureShowsMaskedErrorsAndTheLog() {
        var outcome = new Outcome(Ending.FAILED, List.of(), PLAN, List.of("w1: join failed:\nhunter2"));

        assertThat(approved().conclude("demo", outcome, LOG, "Fine.")).isEqualTo(1);
        assertThat(err.toString()).contains("error: w1: join failed:\n    ***", "Log: run.log");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void pipedPasswordsAreOneLineEachAndKeepTheirSpaces() {
        Prompter prompter = prompter(" pä ss \r\nsecond", false);

        assertThat(prompter.askSecret("?")).contains(new Secret(" pä ss "));
        assertThat(prompter.askSecret("?")).contains(new Secret("second"));
        assertThat(prompter.askSecret("?")).isEmpty();
    }

    private static Optional<String> typedName(boolean yes, Prompter prompter) {
        return new Confirmation.TypedName("reset", false, yes, "demo", prompter).objection();
    }

    private Dialogue approved() {
        return dialogue(false, new Confirmation.YesOrNo(true, prompter("", false)));
    }

    private Dialogue dialogue(boolean json, Confirmation confirmation) {
        return new Dialogue(
                new Dialogue.Screen(
                        new PrintWriter(out),
                        new PrintWriter(err),
                        json,
                        Plans.HOSTS,
                        Style.PLAIN,
                        Plans.SCRUB,
                        () -> {}),
                confirmation);
    }

    private Prompter prompter(String input, boolean terminal) {
        return new Prompter(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), new PrintWriter(err), () -> terminal);
    }
}
