package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions;
import dev.trueup.release.KubernetesVersion;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The other Kubernetes minors that the lab can assemble, each with other choices in the file. */
@Tag("long")
class VersionsIT {
    private static TestLab lab(String version) {
        return TestLab.of(
                KubernetesVersion.parse(version).orElseThrow(),
                HostOptions.controlPlane("cp1"),
                HostOptions.worker("w1"));
    }

    @ParameterizedTest
    @CsvSource({"1.31.4, iptables", "1.34.3, nftables"})
    void installs(String version, String mode) {
        try (TestLab lab = lab(version)) {
            Cluster cluster = new Cluster(lab);
            lab.editFile(file -> file.withObject("/kubeProxy").put("mode", mode));
            assertThat(cluster.apply())
                    .noneMatch(change -> change.contains("reconfigure") || change.contains("repair"));
            cluster.assertSettled();
            lab.assertServiceAnswers("w1", "cp1");
            assertThat(lab.kubectl("get", "--raw", "/version")).contains("v" + version);
            assertThat(lab.host("w1").run("curl -s 127.0.0.1:10249/proxyMode")).isEqualTo(mode);

            lab.trueup("reset", "--allow", "reset").run().orFail("reset");
            assertThat(lab.host("w1").run("nft list ruleset; cat /etc/containerd/config.toml"))
                    .doesNotContain("KUBE-", "kube-proxy", "trueup");
        }
    }

    @Test
    void installsWithoutAPodNetworkOrKubeProxy() {
        try (TestLab lab = lab("1.32.3")) {
            Cluster cluster = new Cluster(lab);
            lab.editFile(file -> {
                file.withObject("/kubeProxy").put("mode", "disabled");
                file.withObject("/network").put("plugin", "none");
            });
            cluster.apply();
            assertThat(cluster.plan().exitCode()).isZero();
            assertThat(lab.kubectl("get", "nodes")).containsPattern("w1 +NotReady .* v1.32.3");
            assertThat(cluster.system("get", "daemonsets,deployments"))
                    .contains("coredns")
                    .doesNotContain("kube-proxy");
            assertThat(cluster.system("get", "configmap", "kubeadm-config", "-o", "yaml"))
                    .containsPattern("proxy:\\s+disabled: true");
        }
    }
}
