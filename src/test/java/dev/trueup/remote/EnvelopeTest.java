package dev.trueup.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.spec.Secret;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Runs what a host would be sent in this machine's own shell. */
class EnvelopeTest {
    private static final Duration AMPLE = Duration.ofSeconds(60);

    @Property(tries = 60, seed = "1")
    void anyValueArrivesAsText(@ForAll("awkwardText") String value) {
        Result result = read(script("printf %s \"$value\"").with("value", value));

        assertThat(result).isEqualTo(new Result(0, value, ""));
    }

    @Provide
    Arbitrary<String> awkwardText() {
        Arbitrary<String> syntax = Arbitraries.of(
                "'",
                "\"",
                "\\",
                "\n",
                "\r",
                "\t",
                " ",
                "$HOME",
                "$(echo x)",
                "`echo x`",
                ";",
                "#",
                "*",
                "~",
                "!",
                "%s",
                "é",
                "😀");
        Arbitrary<String> plain =
                Arbitraries.strings().withCharRange('\u0001', '\u024f').ofMaxLength(4);
        return Arbitraries.oneOf(syntax, plain).list().ofMaxSize(30).map(parts -> String.join("", parts));
    }

    @Property(tries = 40, seed = "2")
    void aScriptCutShortRunsNotAtAll(@ForAll @IntRange(min = 1, max = 300) int missing) {
        Envelope envelope = Envelope.read(script("echo first\necho second\n"), AMPLE);
        String parcels = envelope.parcels();

        Result result = run(envelope, parcels.substring(0, parcels.length() - missing));

        assertThat(result.stdout()).isEmpty();
        assertThat(result.succeeded()).isFalse();
    }

    @Test
    void aPasswordThatSudoDidNotAskForIsDropped() {
        Envelope envelope = Envelope.read(script("echo script"), AMPLE);

        assertThat(run(envelope, "echo password; exit 3\n" + envelope.parcels()))
                .isEqualTo(new Result(0, "script\n", ""));
    }

    @Test
    void theEnvironmentIsFixedAndVariablesAreNotExported() {
        Result result =
                read(script("umask; pwd; echo $#; cat; env | cut -d= -f1 | grep -Evx 'PWD|OLDPWD|SHLVL|_' | sort")
                        .with("plain", "x")
                        .with("hidden", new Secret("y")));

        assertThat(result.stdout().lines()).containsExactly("0022", "/", "0", "HOME", "LC_ALL", "PATH");
    }

    @Test
    void aFailingCommandOrAnUnsetVariableEndsTheScript() {
        assertThat(read(script("echo a; false; echo b"))).isEqualTo(new Result(1, "a\n", ""));
        assertThat(read(script("echo \"$unset\"; echo b")).stdout()).isEmpty();
    }

    @Test
    void inputAfterTheScriptReachesItWhole() {
        Envelope envelope = Envelope.feed(script("cat"), AMPLE);

        assertThat(run(envelope, envelope.parcels() + "one\n\ntwo").stdout()).isEqualTo("one\n\ntwo");
    }

    @Test
    void megabytesFitInAVariable() {
        String value = "it's\n".repeat(600_000);

        assertThat(read(script("printf %s \"$value\" | wc -c").with("value", value))
                        .stdout()
                        .strip())
                .isEqualTo("3000000");
    }

    @Test
    void theDeadlineEndsTheScript() {
        Envelope envelope = Envelope.read(script("sleep 600"), Duration.ZERO);

        assertThat(run(envelope, envelope.parcels()).exitCode()).isEqualTo(Result.TIMED_OUT);
    }

    @Test
    void theCommandHoldsNothingThatLoginShellsReadDifferently() {
        String command =
                Envelope.read(script("echo body").with("v", "a-value"), AMPLE).commandAsRoot(Root.SUDO_WITH_PASSWORD);

        assertThat(command).doesNotContain("\\", "!", "\n", "body", "a-value");
    }

    @Test
    void aNulCharacterIsRefused() {
        assertThatThrownBy(() -> Envelope.read(script("").with("config", "a\0b"), AMPLE))
                .hasMessageContainingAll("config", "NUL");
    }

    private static Script script(String body) {
        return new Script("test", body, Map.of(), Map.of(), false);
    }

    private static Result read(Script script) {
        Envelope envelope = Envelope.read(script, AMPLE);
        return run(envelope, envelope.parcels());
    }

    private static Result run(Envelope envelope, String input) {
        String login = "printf noise; printf noise >&2; " + envelope.commandAsRoot(Root.ALREADY);
        Child shell = new Child(List.of("/bin/sh", "-c", login), Map.of("https_proxy", "http://proxy.invalid"));
        shell.sendAll(input, InputStream.nullInputStream());
        Deadline deadline = Deadline.after(AMPLE);
        Frame stdout = new Frame(shell.stdout(), envelope.marker());
        String text = stdout.text(deadline);
        return new Result(
                stdout.exitCode().orElse(-1), text, new Frame(shell.stderr(), envelope.marker()).text(deadline));
    }
}
