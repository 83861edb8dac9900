package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.PlainKubeadm;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.Lab;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A plain kubeadm init that never reached its add-ons and its bootstrap token. */
class LostKubeProxyIT {
    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    @Test
    void applyCompletesTheClusterWithoutAReset() {
        Cluster cluster = new Cluster(LAB);
        PlainKubeadm kubeadm = new PlainKubeadm(LAB);
        kubeadm.prepare(List.of(LAB.host("cp1")));
        kubeadm.init("addon", "bootstrap-token", "show-join-command");
        String overrides =
                "{\"spec\": {\"nodeName\": \"cp1\", \"hostNetwork\": true, \"tolerations\": [{\"operator\": \"Exists\"}]}}";
        Await.until(
                "the default ServiceAccount",
                Cluster.PATIENCE,
                () -> LAB.kubectl("get", "serviceaccounts").contains("default"));
        LAB.kubectl("run", "early", "--image=" + Lab.BUSYBOX_IMAGE, "--overrides=" + overrides, "--", "sleep", "1000d");
        LAB.kubectl("wait", "pod/early", "--for=condition=Ready", "--timeout=2m");
        assertThat(cluster.system("get", "daemonsets")).doesNotContain("kube-proxy");
        Set<String> before = LAB.containerIds().getOrDefault("cp1", Set.of());
        String ca = cluster.ca();

        cluster.apply();

        assertThat(LAB.containerIds().get("cp1")).containsAll(before).hasSizeGreaterThan(before.size());
        assertThat(cluster.ca()).isEqualTo(ca);
        assertThat(cluster.system("get", "configmap", "kubeadm-config", "-o", "yaml"))
                .doesNotContain("disabled: true");
        cluster.assertSettled();
        LAB.assertServiceAnswers("w1", "w2");
    }
}
