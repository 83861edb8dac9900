package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.spec.Secret;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.dataformat.yaml.YAMLMapper;

class KubeconfigMergeTest {
    private static final Kubeconfig OURS =
            new Kubeconfig("demo", "https://192.0.2.1:6443", "api.demo", "Q0E=", "Q0VSVA==", new Secret("S0VZ"));
    private static final String OTHER = """
            apiVersion: v1
            kind: Config
            current-context: other
            unknown: {since: 2020-01-01, mode: 0755}
            clusters:
            - name: other
              cluster:
                insecure-skip-tls-verify: yes
            contexts:
            - name: other
              context: {cluster: other, user: me}
            users: null
            """;

    @Test
    void keepsEverythingElseAsItWasSpelled() {
        String merged = merge(OTHER, false);

        assertThat(merged).contains("insecure-skip-tls-verify: yes", "since: 2020-01-01", "mode: 0755");
        assertThat(at(merged, "/current-context")).isEqualTo("other");
        assertThat(at(merged, "/clusters/1/cluster/tls-server-name")).isEqualTo("api.demo");
        assertThat(at(merged, "/contexts/1/context/user")).isEqualTo("demo-admin");
        assertThat(at(merged, "/users/0/user/client-key-data")).isEqualTo("S0VZ");
        assertThat(merge(merged, false)).isEqualTo(merged);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing\n", "---\n", "{}", "current-context: \"\"", "current-context: ~\nclusters:"})
    void becomesTheCurrentContextIfThereIsNone(String existing) {
        assertThat(at(merge(existing, false), "/current-context")).isEqualTo("demo");
    }

    @Test
    void refreshesItsOwnEntriesAndKeepsTheirOtherFields() {
        String merged = merge("""
                clusters: [{name: demo, cluster: {certificate-authority-data: Q0E=, server: old, proxy-url: mine}}]
                contexts: [{name: demo, context: {cluster: demo, user: demo-admin, namespace: shop}}]
                users: [{name: demo-admin, user: {client-key: stale.pem}}]
                """, false);

        assertThat(at(merged, "/clusters/0/cluster/server")).isEqualTo(OURS.server());
        assertThat(merged).contains("proxy-url: mine", "namespace: shop").doesNotContain("stale.pem");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "clusters: [{name: demo, cluster: {certificate-authority-data: other}}]",
                "clusters: [{name: demo, cluster: {certificate-authority: other.crt}}]",
                "contexts: [{name: demo, context: {cluster: other}}]",
                "contexts: [{name: x, context: {cluster: other, user: demo-admin}}]"
            })
    void anotherClustersEntryNeedsForce(String existing) {
        assertThatThrownBy(() -> merge(existing, false)).hasMessageContaining("--force");
        assertThat(at(merge(existing, true), "/clusters/0/cluster/" + Kubeconfig.CA))
                .isEqualTo("Q0E=");
        assertThat(merge(existing, true)).doesNotContain("other.crt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a: [s3cret", "s3cret", "clusters: 3", "kind: Pod", "a: 1\na: 2", "a: 1\n---\nb: 2"})
    void refusesWhatItCannotParseEvenWithForce(String existing) {
        assertThatThrownBy(() -> merge(existing, true))
                .hasMessageStartingWith("cannot merge into config: ")
                .hasMessageNotContaining("s3cret");
    }

    private static String merge(String existing, boolean force) {
        return new KubeconfigMerge(Path.of("config"), OURS, force).into(existing);
    }

    private static String at(String yaml, String pointer) {
        return new YAMLMapper().readTree(yaml).at(pointer).asString();
    }
}
