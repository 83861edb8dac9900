package dev.trueup.workflow.model;

import dev.trueup.parts.StaticPod;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A process, which keeps what it was started with whatever happens to the files.
 *
 * @param loaded the text of each file that it read, by path
 */
record Running(Instant started, List<String> arguments, Map<String, String> environment, Map<String, String> loaded) {
    Optional<String> flag(String name) {
        return StaticPod.flag(arguments, name);
    }
}
