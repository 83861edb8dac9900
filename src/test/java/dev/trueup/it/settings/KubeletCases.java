package dev.trueup.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import java.util.List;
import java.util.stream.Stream;

/** The kubelets' settings for all hosts, for a group and for one host. */
final class KubeletCases implements SettingCases {
    @Override
    public List<Setting> settings() {
        String yaml = """
                kubelet: {config: {maxPods: %d, systemReserved: {cpu: 10m}}, args: {event-burst: %1$d}}
                groups:
                  tuned: {kubelet: {config: {maxPods: %d}, args: {event-burst: %2$d}}}
                hosts:
                  w1: {groups: [tuned]}
                  w2: {groups: [tuned], kubelet: {config: {maxPods: %d, systemReserved: {memory: 9Mi}}, args: {--event-burst: %3$d}}}
                """;
        return List.of(Setting.named("kubelets")
                .set(
                        yaml.formatted(51, 52, 53),
                        cluster -> assertThat(running(cluster))
                                .containsExactly("51 51 [cpu]", "52 52 [cpu]", "53 53 [cpu, memory]"))
                .change(
                        yaml.formatted(61, 62, 63),
                        cluster -> assertThat(running(cluster))
                                .containsExactly("61 61 [cpu]", "62 62 [cpu]", "63 63 [cpu, memory]"))
                .remove(cluster -> assertThat(running(cluster)).containsOnly("110 100 []")));
    }

    private static Stream<String> running(Cluster cluster) {
        return Stream.of("cp1", "w1", "w2")
                .map(cluster::kubeletConfig)
                .map(config -> config.path("maxPods") + " " + config.path("eventBurst") + " "
                        + config.path("systemReserved").propertyNames());
    }
}
