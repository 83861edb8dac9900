package dev.trueup.workflow.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.release.KubernetesVersion;
import java.util.List;
import org.junit.jupiter.api.Test;

class RemovedApisTest {
    @Test
    void namesOnlyWhatTheWantedVersionLacks() {
        String line =
                "apiserver_requested_deprecated_apis{group=\"%s\",removed_release=\"%s\",resource=\"%s\",subresource=\"\",version=\"%s\"} 1";
        List<String> metrics = List.of(
                line.formatted("", "", "endpoints", "v1"),
                line.formatted("flowcontrol.apiserver.k8s.io", "1.32", "flowschemas", "v1beta3"),
                line.formatted("resource.k8s.io", "1.38", "deviceclasses", "v1beta1"));

        assertThat(RemovedApis.describe(metrics, new KubernetesVersion(1, 32, 0)))
                .containsExactly(
                        "a client has asked for flowschemas in flowcontrol.apiserver.k8s.io/v1beta3, which Kubernetes 1.32 removes");
    }
}
