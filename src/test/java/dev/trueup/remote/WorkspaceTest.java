package dev.trueup.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest {
    @Test
    void closingStopsMastersAndRemovesTheFolder() {
        Workspace workspace = new Workspace();
        Child master = workspace.startMaster(List.of("sleep", "600"), Map.of());
        assertThat(workspace.askpass()).isExecutable();

        workspace.close();

        assertThat(master.await(Deadline.after(Duration.ofSeconds(60)))).isPresent();
        assertThat(workspace.askpass().getParent()).doesNotExist();
    }

    @Test
    void passesOverFoldersThatASocketCannotLiveIn(@TempDir Path temp) throws IOException {
        Path tooLong = Files.createDirectory(temp.resolve("x".repeat(90)));

        try (Workspace workspace = new Workspace(List.of(tooLong.toString(), "/no/such/folder", "/tmp"))) {
            assertThat(workspace.newSocket().toString()).startsWith("/tmp/trueup-ssh-");
        }
    }

    @Test
    void sweepsTheFoldersOfDeadRunsOnly() throws IOException {
        Path dead = Files.createTempDirectory(Path.of("/tmp"), "trueup-ssh-999999999-");
        Files.createFile(dead.resolve("askpass"));

        try (Workspace live = new Workspace(List.of("/tmp"));
                Workspace _ = new Workspace(List.of("/tmp"))) {
            assertThat(dead).doesNotExist();
            assertThat(live.askpass()).exists();
        }
    }
}
