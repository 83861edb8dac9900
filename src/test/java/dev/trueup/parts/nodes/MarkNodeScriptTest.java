package dev.trueup.parts.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.remote.Script;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the real script against a stand-in for kubectl, to stage the race that a cluster cannot be made to lose. */
class MarkNodeScriptTest {
    /** Somebody adds a taint between the first read and its write. */
    private static final String BUSY_API = """
            await() { shift; "$@" || "$@"; }
            kube() {
              if [ "$3" = get ]; then
                if [ -e raced ]; then echo 8; echo 'late:NoSchedule {"key":"late"}'; else echo 7; fi
                echo 'a.b:NoSchedule {"key":"old"}'
                echo 'axb:NoSchedule {"key":"theirs"}'
              else
                cat >patch
                touch raced
                grep -q '"resourceVersion": "8"' patch
              fi
            }
            node=w1 labels='{"a":"100%s \\\\n"}' annotations={} old_taints=a.b:NoSchedule new_taints='{"key":"new"}'
            """;

    @Test
    void aTaintThatArrivesBetweenTheReadAndTheWriteIsKept(@TempDir Path folder) throws Exception {
        String script = BUSY_API + Script.of(NodesPart.class, "mark-node").body();

        Process shell = new ProcessBuilder("sh", "-euc", script)
                .directory(folder.toFile())
                .start();

        assertThat(shell.waitFor()).isZero();
        JsonNode patch = JsonMapper.shared().readTree(folder.resolve("patch"));
        assertThat(patch.at("/spec/taints").findValuesAsString("key")).containsExactly("late", "theirs", "new");
        assertThat(patch.at("/metadata/labels/a").asString()).isEqualTo("100%s \\n");
    }
}
