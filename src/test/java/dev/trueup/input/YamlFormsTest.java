package dev.trueup.input;

import static dev.trueup.input.Samples.MINIMAL;
import static dev.trueup.input.Samples.problems;
import static dev.trueup.input.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which people and editors save the same file, and files that must be refused whole. */
class YamlFormsTest {
    static Stream<String> sameCluster() {
        return Stream.of(
                MINIMAL.replace("\n", "\r\n"),
                MINIMAL.replace("\n", "\r"),
                MINIMAL.replace("  ", "\t"),
                MINIMAL.replace("\n  ", "\n\t"),
                MINIMAL.replace(": ", ":\t"),
                MINIMAL.replace("\n", " \t\n\t\n"),
                MINIMAL.replace("name:", "Name:").replace("control-plane", "CONTROL-PLANE"),
                MINIMAL.replace("1.33.4", "\"v1.33.4\""),
                MINIMAL.replace("[control-plane]", "control-plane"),
                "---\n" + MINIMAL + "network:\n---\n# nothing more\n",
                "x-base: &base {name: other, roles: control-plane}\n"
                        + MINIMAL.replace("roles: [control-plane]", "<<: *base"));
    }

    @ParameterizedTest
    @MethodSource("sameCluster")
    void readsTheSameCluster(String yaml) {
        assertThat(spec(yaml)).isEqualTo(spec(MINIMAL));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void followsAByteOrderMark(Charset charset, @TempDir Path dir) throws IOException {
        Path file = Files.writeString(dir.resolve("c.yaml"), "\uFEFF# café\n" + MINIMAL, charset);

        assertThat(ClusterFile.read(file, Map.of()).spec()).contains(spec(MINIMAL));
    }

    @Test
    void aTabCountsAsOneColumn() {
        assertThat(problems(MINIMAL + "os:\n\tselinux: x"))
                .singleElement()
                .asString()
                .startsWith("c.yaml:8:11:");
    }

    @Test
    void refusesTabsWhoseWidthDecidesTheNesting() {
        assertThat(problems(MINIMAL + "kubelet:\n  config:\n\tmaxPods: 1"))
                .singleElement()
                .asString()
                .contains("tabs and spaces");
    }

    @Test
    void refusesWhatIsNotOneDocument() {
        assertThat(problems("# only a comment\n")).singleElement().asString().startsWith("c.yaml: error: is empty");
        assertThat(problems(MINIMAL.replace("name: shop", "name:\u00a0shop")))
                .singleElement()
                .asString()
                .contains("line 1 has a no-break space");
        assertThat(problems(MINIMAL + "os: !include {a: b}"))
                .singleElement()
                .asString()
                .contains("tags are not supported");
        assertThat(problems("- a")).singleElement().asString().contains("expected the fields");
        assertThat(problems(MINIMAL + "---\nname: b"))
                .singleElement()
                .asString()
                .startsWith("c.yaml:8:1: error: a second");
        assertThat(problems(MINIMAL + "a: \0")).singleElement().asString().startsWith("c.yaml:7:4:");
        assertThat(problems(MINIMAL + "os: {a: b\n\nkind: c\n"))
                .singleElement()
                .asString()
                .contains("bracket on line 7");
    }

    @Test
    void refusesWhatIsNotASmallTextFile(@TempDir Path dir) throws IOException {
        Map<Path, String> causes = Map.of(
                dir,
                "is a directory",
                dir.resolve("gone"),
                "no such file",
                Files.write(dir.resolve("latin1"), new byte[] {'#', (byte) 0xe9, '\n'}),
                "is not UTF-8",
                Files.write(dir.resolve("big"), new byte[(4 << 20) + 1]),
                "is larger than the limit of 4 MiB");

        causes.forEach(
                (file, cause) -> assertThat(ClusterFile.read(file, Map.of()).problems())
                        .singleElement()
                        .asString()
                        .startsWith(file + ": error: " + cause));
    }

    @Test
    void refusesNestingAndAliasesBeyondTheLimits() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i + 1, i + 1, i, i))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        String deepening = IntStream.range(0, 60)
                .mapToObj(i -> "a%d: &a%d [*a%d]\n".formatted(i + 1, i + 1, i))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));

        assertThat(problems("[".repeat(100_000))).singleElement().asString().contains("limit of 50 levels");
        assertThat(problems(deepening)).singleElement().asString().contains("limit of 50 levels");
        assertThat(problems(doubling)).singleElement().asString().contains("limit of 500000 values");
        assertThat(problems("[" + "a,".repeat(10_001) + "]"))
                .singleElement()
                .asString()
                .contains("limit of 10000");
        assertThat(problems("k".repeat(301) + ": a")).singleElement().asString().contains("limit of 300");
        assertThat(problems(MINIMAL + "ssh: {bastion: [" + "{address: a},".repeat(9) + "]}"))
                .singleElement()
                .asString()
                .contains("limit of 8");
        assertThat(problems("a: &a [*a]")).singleElement().asString().contains("no anchor before it");
    }

    @Property(seed = "1", tries = 1500)
    void damageGivesASpecOrAnErrorButNoException(
            @ForAll @IntRange(max = 2000) int offset,
            @ForAll @IntRange(max = 6) int removed,
            @ForAll
                    @StringLength(max = 4)
                    @Chars({
                        ' ', '\t', '\n', ':', '-', '[', ']', '{', '}', '&', '*', '!', '|', '"', '\\', '%', '#', '/',
                        '.', '0', 'U', '~', '?', ','
                    })
                    String inserted)
            throws IOException {
        String sample = Files.readString(Path.of("scripts/warm-up.yaml"));
        int start = offset % sample.length();

        Reading reading = Samples.read(new StringBuilder(sample)
                .replace(start, start + removed, inserted)
                .toString());
        assertThat(reading.spec().isEmpty())
                .isEqualTo(reading.problems().stream().anyMatch(Problem::isError));
    }
}
