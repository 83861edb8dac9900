package dev.trueup.workflow.turns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.engine.Host;
import dev.trueup.engine.Quiet;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.schema.Covers;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.SeenMembers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The user's commands, run by real shells. */
class HooksTest {
    @TempDir
    Path folder;

    private static Hooks hooks(String yaml) {
        ClusterSpec spec = SeenMembers.spec("hooks: " + yaml, 1);
        SeenMembers seen = new SeenMembers(1);
        seen.stopped(1);
        return new Hooks(spec, Host.observed(spec, seen.facts(spec)).getFirst());
    }

    private static void run(List<Step> steps) {
        steps.forEach(step -> step.run(new StepContext(Quiet.NO_HOSTS)));
    }

    @Test
    @Covers({"hooks.beforeDrain.local", "hooks.afterDrain.local"})
    void localCommandsLearnTheHost() throws IOException {
        Path log = folder.resolve("log");
        for (String word : List.of("$TRUEUP_HOST", "$TRUEUP_CLUSTER $TRUEUP_ADDRESS")) {
            Hooks hooks = hooks("{beforeDrain: {local: 'echo out %s >>%s'}, afterDrain: {local: 'echo in %1$s >>%2$s'}}"
                    .formatted(word, log));
            run(hooks.before());
            run(hooks.after());
        }

        assertThat(Files.readAllLines(log))
                .containsExactly("out cp1", "in cp1", "out demo 192.0.2.1", "in demo 192.0.2.1");
        assertThat(hooks("{}").before()).isEmpty();
        assertThat(hooks("{}").after()).isEmpty();
    }

    @Test
    void aFailureNamesTheFieldAndQuotesTheCommand() {
        assertThatThrownBy(() -> run(hooks("{beforeDrain: {local: 'echo no such pool >&2; exit 4'}}")
                        .before()))
                .hasMessage("hooks.beforeDrain.local: exited with 4:\nno such pool");
    }

    @Test
    @Covers("hooks.timeout")
    void aCommandIsEndedAtItsDeadline() {
        assertThatThrownBy(() -> run(
                        hooks("{timeout: 1s, afterDrain: {local: sleep 600}}").after()))
                .hasMessage("hooks.afterDrain.local: ran out of time");
        assertThatCode(() -> run(hooks("{afterDrain: {local: sleep 1.1}}").after()))
                .doesNotThrowAnyException();
    }
}
