package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher in a checkout of its own, where mvn and java are scripts that record how they were called. */
class LauncherTest {
    private Path dir;
    private Path checkout;

    @BeforeEach
    void makeCheckout(@TempDir Path temporary) throws IOException {
        dir = temporary.toRealPath();
        checkout = dir.resolve("check out");
        script(checkout.resolve("trueup"), Files.readString(Path.of("trueup")));
        script(checkout.resolve("scripts/find-java.sh"), Files.readString(Path.of("scripts/find-java.sh")));
        script(checkout.resolve("pom.xml"), "");
        script(checkout.resolve("src/main/A.java"), "");
        script(dir.resolve("jdk/release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"25.0.1\"\n");
        script(dir.resolve("jdk/bin/javac"), "");
        script(dir.resolve("jdk/bin/java"), "#!/bin/sh\necho $$\nprintf '[%s]' \"$@\"\n");
        script(dir.resolve("bin/mvn"), """
                #!/bin/sh
                echo "$*" >>../builds
                echo noise
                touch target/trueup.jar
                [ ! -e ../broken ]
                """);
        Files.createSymbolicLink(dir.resolve("bin/link"), Path.of("../check out/trueup"));
    }

    @Test
    void buildsOnceOfflineAndBecomesJava() throws Exception {
        for (Process run : List.of(start(), start(), start())) {
            assertThat(run.inputReader(StandardCharsets.UTF_8).readAllAsString())
                    .startsWith(run.pid() + "\n")
                    .endsWith("[-jar][" + checkout + "/target/trueup.jar][two words]");
        }
        assertThat(builds()).singleElement().asString().contains("--offline");
    }

    @Test
    void rebuildsWhenASourceIsDeleted() throws Exception {
        start().waitFor();
        try (Stream<Path> files = Files.walk(checkout)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            }
        }
        start().waitFor();
        assertThat(builds()).hasSize(1);

        Files.delete(checkout.resolve("src/main/A.java"));
        start().waitFor();
        assertThat(builds()).hasSize(2);
    }

    @Test
    void neverRunsTheJarOfAFailedBuild() throws Exception {
        Path broken = Files.createFile(dir.resolve("broken"));
        Process failed = start();
        assertThat(failed.waitFor()).isEqualTo(1);
        assertThat(failed.getInputStream()).isEmpty();
        assertThat(builds().getLast()).doesNotContain("--offline");

        Files.delete(broken);
        assertThat(start().waitFor()).isZero();
        assertThat(builds()).hasSize(3);
    }

    private Process start() throws IOException {
        var launcher = new ProcessBuilder(dir.resolve("bin/link").toString(), "two words");
        launcher.environment().put("JAVA_HOME", dir.resolve("jdk").toString());
        launcher.environment().put("PATH", dir.resolve("bin") + ":" + System.getenv("PATH"));
        return launcher.start();
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(dir.resolve("builds"));
    }

    private static void script(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
