package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Target;
import dev.trueup.input.StarterFile;
import dev.trueup.remote.Passwords;
import dev.trueup.spec.Secret;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ClusterCommandsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "apply --allow new-keys,everything | --allow names \"everything\"",
                "apply --allow reset | knows only data-loss",
                "reset --allow new-keys | knows only reset",
                "plan --limit w9 | --limit names \"w9\"",
                "reset --limit , | --limit names \"\"",
                "reset --limit= | --limit names \"\"",
                "kubeconfig --merge --write x | exclude each other",
                "kubeconfig --server 127.0.0.1:6443 | --server must be a URL"
            })
    void mistakesAreRefusedBeforeAnyConnection(String line, String message, @TempDir Path dir) throws IOException {
        Path file = Files.writeString(
                dir.resolve("cluster.yaml"),
                new StarterFile("demo", "1.34.1", Optional.empty(), List.of("cp1=localhost"), List.of()).text());

        Invocation run =
                Invocation.of(Stream.concat(Stream.of(line.split(" ")), Stream.of("-f", file.toString(), "-o", "json"))
                        .toArray(String[]::new));

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.json().path("error").asString()).contains(message);
        assertThat(run.json().has("log")).isFalse();
    }

    @Test
    void planPutsDifferencesBeforeUnreachableHostsAndIgnoresFailedChecks() {
        Findings findings = Plans.findings(Plans.change("w1", "Join"));
        findings.failCheck(Target.CLUSTER, "no disk");

        assertThat(PlanCommand.exitCode(findings.toPlan(Map.of()), false)).isZero();
        assertThat(PlanCommand.exitCode(findings.toPlan(Map.of("w2", "no route")), false))
                .isEqualTo(3);
        assertThat(PlanCommand.exitCode(findings.toPlan(Map.of("w2", "no route")), true))
                .isEqualTo(2);
        assertThat(PlanCommand.exitCode(Plans.EMPTY, true)).isZero();

        findings.failAccess(Target.host("cp1"), "no route");
        assertThat(PlanCommand.exitCode(findings.toPlan(Map.of()), false)).isEqualTo(3);
    }

    @Test
    void anAskedPasswordBeatsTheEnvironment() {
        Passwords passwords = passwords("typed\n", "-K");

        assertThat(passwords.login()).contains(new Secret("login"));
        assertThat(passwords.become()).contains(new Secret("typed"));
        assertThatThrownBy(() -> passwords("one\n", "-kK")).hasMessage("the input ended before the sudo password");
    }

    private static Passwords passwords(String input, String flags) {
        var in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
        return CommandLine.populateCommand(new PasswordOptions(), flags)
                .read(
                        new Prompter(in, new PrintWriter(new StringWriter()), () -> false),
                        Map.of("TRUEUP_SSH_PASSWORD", "login", "TRUEUP_BECOME_PASSWORD", "become"));
    }
}
