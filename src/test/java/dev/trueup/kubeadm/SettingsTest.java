package dev.trueup.kubeadm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Seen;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SettingsTest {
    private static final ClusterSpec SPEC = Seen.spec("");
    private static final NodeIdentity NODE = new NodeIdentity(SPEC.hosts().getFirst(), "192.0.2.1", false);

    @Test
    void kubeadmsFillerMeansNothingButAUsersFalseOrZeroDoes() {
        JsonNode written = Yaml.read("""
                {kind: K, syncFrequency: 0s, memorySwap: {}, containerRuntimeEndpoint: "", failSwapOn: false, oomScoreAdj: 0,
                 logging: {verbosity: 0, options: {json: {infoBufferSize: "0"}}}}""");
        assertThat(KubeletSettings.essence(written))
                .isEqualTo(Yaml.read("{kind: K, failSwapOn: false, oomScoreAdj: 0}"));
    }

    @Test
    void noEvictionThresholdsAreNotTheDefaults() {
        assertThat(KubeletSettings.essence(Yaml.read("{evictionHard: {}}")).has("evictionHard"))
                .isTrue();
    }

    @Test
    void aSidecarIsNotTakenForTheComponent() {
        assertThat(
                        Images.of(
                                Yaml.read(
                                        "{metadata: {name: etcd}, spec: {containers: [{name: side, image: a}, {name: etcd, image: b}]}}")))
                .isEqualTo("b");
    }

    @Test
    void flagsMatchWhoeverWroteThem() {
        String ours = KubeletSettings.flagsFile(Seen.spec(""), NODE);
        assertThat(KubeletSettings.flagsMatch(ours, SPEC, NODE)).isTrue();
        assertThat(KubeletSettings.flagsMatch(
                        "KUBELET_KUBEADM_ARGS=\"--node-ip=192.0.2.1 --hostname-override=cp1\"", SPEC, NODE))
                .isTrue();
        assertThat(KubeletSettings.flagsMatch(ours.replace("192.0.2.1", "192.0.2.9"), SPEC, NODE))
                .isFalse();
        assertThat(KubeletSettings.flagsMatch(ours.replace("--node-ip", "--v=4 --node-ip"), SPEC, NODE))
                .isFalse();
    }

    @Test
    void usersTextStaysText() {
        ClusterSpec spec =
                Seen.spec("kubelet: {config: {reservedSystemCPUs: \"0755\", providerID: \"a\\n---\\nkind: X\"}}");
        String config =
                KubeadmConfig.init(spec, new Circumstances(NODE, Endpoint.stable(spec), Map.of(), false, List.of()));
        assertThat(config).contains("reservedSystemCPUs: \"0755\"");
        assertThat(Yaml.readAll(config))
                .hasSize(4)
                .element(3)
                .extracting(kubelet -> kubelet.path("providerID").asString())
                .isEqualTo("a\n---\nkind: X");
    }

    @Test
    void aLiveObjectMayHaveMoreFieldsButNotMoreElements() {
        JsonNode wanted = Yaml.read("{args: [a], readOnly: false, size: 1}");
        assertThat(ConfigTrees.project(Yaml.read("{args: [a], size: 1, uid: x}"), wanted))
                .isEqualTo(wanted);
        assertThat(ConfigTrees.project(Yaml.read("{args: [a, b], size: 1}"), wanted))
                .isNotEqualTo(wanted);
        assertThat(ConfigTrees.project(Yaml.read("{args: [a]}"), wanted)).isNotEqualTo(wanted);
    }
}
