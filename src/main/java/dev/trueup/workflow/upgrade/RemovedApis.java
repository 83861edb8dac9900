package dev.trueup.workflow.upgrade;

import dev.trueup.engine.Notice;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.parts.Scripts;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.remote.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The APIs that clients still ask for and that the wanted version no longer has, as each API server has counted. */
final class RemovedApis {
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");
    private static final Duration DEADLINE = Duration.ofSeconds(45);

    private RemovedApis() {}

    static List<Notice> find(Fleet fleet, Situation situation) {
        List<String> lines = Parallel.flatMap(
                situation.controlPlanes(),
                host -> fleet.shell(host.name())
                        .read(Scripts.api(RemovedApis.class, "read-deprecated", situation.on(host)), DEADLINE)
                        .stdout()
                        .lines()
                        .toList());
        return describe(lines, situation.spec().kubernetes()).stream()
                .map(text -> new Notice(Target.CLUSTER, text))
                .toList();
    }

    static List<String> describe(List<String> metrics, KubernetesVersion wanted) {
        Set<String> found = new TreeSet<>();
        for (String line : metrics) {
            Map<String, String> labels = LABEL.matcher(line)
                    .results()
                    .collect(Collectors.toMap(label -> label.group(1), label -> label.group(2)));
            String removal = labels.getOrDefault("removed_release", "");
            if (KubernetesVersion.parse(removal + ".0")
                    .filter(version -> !wanted.isBefore(version))
                    .isPresent()) {
                String group = labels.getOrDefault("group", "");
                found.add("a client has asked for %s in %s%s, which Kubernetes %s removes"
                        .formatted(
                                labels.get("resource"),
                                group.isEmpty() ? "" : group + "/",
                                labels.get("version"),
                                removal));
            }
        }
        return List.copyOf(found);
    }
}
