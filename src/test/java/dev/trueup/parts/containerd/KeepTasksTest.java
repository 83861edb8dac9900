package dev.trueup.parts.containerd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.remote.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the script on a folder that is laid out like the hierarchies of cgroup v1. */
class KeepTasksTest {
    @TempDir
    Path root;

    @Test
    void onlyAnEmptyDevicesCgroupGetsItsProcessBack() throws IOException, InterruptedException {
        Path strayed = procs("devices", "a", "");
        procs("pids", "a", "7\n");
        Path sound = procs("devices", "b", "8\n");
        procs("pids", "b", "9\n");
        Path ended = procs("devices", "c", "");

        String script = Script.of(ContainerdPart.class, "keep-tasks").body().replace("/sys/fs/cgroup", root.toString());
        assertThat(new ProcessBuilder("sh", "-euc", script).start().waitFor()).isZero();

        assertThat(strayed).hasContent("7");
        assertThat(sound).hasContent("8");
        assertThat(ended).isEmptyFile();
    }

    private Path procs(String controller, String container, String pids) throws IOException {
        Path scope = root.resolve(controller, "kubepods.slice", "pod.slice", "cri-containerd-" + container + ".scope");
        return Files.writeString(Files.createDirectories(scope).resolve("cgroup.procs"), pids);
    }
}
