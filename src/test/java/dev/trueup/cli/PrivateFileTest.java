package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateFileTest {
    @TempDir
    Path dir;

    @Test
    void replacesAReadableFileWithAPrivateOneAndLeavesNothingElse() throws IOException {
        Path file = Files.writeString(dir.resolve("config"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

        PrivateFile.at(file).write("new");

        assertThat(file).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(dir.toFile().list()).containsExactly("config");
    }

    @Test
    void writesThroughALinkEvenIfItsTargetIsMissing() throws IOException {
        Path link = Files.createSymbolicLink(dir.resolve("link"), Path.of("deep/config"));

        PrivateFile.at(link).write("new");

        assertThat(link).isSymbolicLink();
        assertThat(dir.resolve("deep/config")).hasContent("new");
    }

    @Test
    void refusesADirectoryAndALoop() throws IOException {
        Path loop = Files.createSymbolicLink(dir.resolve("loop"), Path.of("loop"));

        assertThatThrownBy(() -> PrivateFile.at(dir)).hasMessageContaining("not a regular file");
        assertThatThrownBy(() -> PrivateFile.at(loop)).hasMessageContaining("loop of symbolic links");
    }
}
