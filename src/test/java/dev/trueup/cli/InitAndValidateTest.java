package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class InitAndValidateTest {
    private Path file;

    @BeforeEach
    void chooseFile(@TempDir Path dir) {
        file = dir.resolve("cluster.yaml");
    }

    @Test
    void initWritesAFileThatValidates() throws IOException {
        run(
                "init",
                "--control-plane",
                "192.0.2.1",
                "--worker",
                "192.0.2.2,w1=a.example",
                "--worker",
                "b",
                "--user",
                "AD\\me");

        Invocation validated = run("validate", "-o", "json");
        assertThat(validated.exitCode()).isZero();
        assertThat(validated.err()).isEmpty();
        assertThat(validated.json().path("hosts")).hasToString("[\"cp1\",\"w2\",\"w1\",\"w3\"]");
        assertThat(Specs.parse(Files.readString(file))
                        .hosts()
                        .getFirst()
                        .ssh()
                        .login()
                        .user())
                .contains("AD\\me");
    }

    @Test
    void aLoneControlPlaneIsAWorkerToo() throws IOException {
        run("init", "--control-plane", "a.example", "--name", "null");

        ClusterSpec spec = Specs.parse(Files.readString(file));
        assertThat(spec.name()).isEqualTo("null");
        assertThat(spec.hosts().getFirst().isWorker()).isTrue();
    }

    @Test
    void initOverwritesOnlyWithForce() throws IOException {
        Files.writeString(file, "mine");

        assertThat(run("init", "--control-plane", "a").err()).contains("--force");
        assertThat(file).hasContent("mine");
        assertThat(run("init", "--control-plane", "a", "--force").exitCode()).isZero();
        assertThat(file).content().contains("address: a,");
    }

    @Test
    void initWritesNothingThatIsInvalid() {
        Invocation refused = run("init", "--control-plane", "a}\nkind: x", "--kubernetes", "1.33");

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("hosts[0].address", "needs a patch number");
        assertThat(file).doesNotExist();
    }

    @Test
    void validateLocatesProblemsInBothForms() throws IOException {
        Files.writeString(file, "name: a\nkubernets: 1.33.4\n");

        Invocation text = run("validate");
        assertThat(text.exitCode()).isEqualTo(1);
        assertThat(text.out()).isEmpty();
        assertThat(text.err()).contains(file + ":2:1: error: unknown field 'kubernets'; did you mean 'kubernetes'?");

        JsonNode json = run("validate", "-o", "json").json();
        assertThat(json.at("/valid").asBoolean(true)).isFalse();
        assertThat(json.at("/problems/1/line").asInt()).isEqualTo(2);
        assertThat(json.at("/problems/1/severity").asString()).isEqualTo("error");
    }

    @Test
    void aMissingFilePointsToInit() {
        assertThat(run("validate").err()).contains("trueup init");
    }

    @Test
    void helpNeedsNoOtherOption() {
        assertThat(run("init", "--help").out()).startsWith("Usage: trueup init");
    }

    private Invocation run(String... args) {
        return Invocation.of(
                Stream.concat(Stream.of(args), Stream.of("-f", file.toString())).toArray(String[]::new));
    }
}
