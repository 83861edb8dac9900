package dev.trueup.workflow.observe;

import dev.trueup.facts.Fact;
import dev.trueup.facts.Rendered;
import dev.trueup.kubeadm.Circumstances;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.KubeletSettings;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Asks a host's kubeadm what it would write. The answer depends only on the question, so it is kept. */
public final class Renderer {
    private static final Duration DEADLINE = Duration.ofSeconds(60);
    private static final int NO_KUBEADM = 3;
    private static final int REJECTED = 4;

    private final ClusterSpec spec;
    private final Map<Circumstances, Fact<Rendered>> answers = new ConcurrentHashMap<>();

    private final String folder;

    Renderer(ClusterSpec spec) {
        this(spec, "");
    }

    /** @param folder holds the kubeadm to ask instead of the installed one */
    public Renderer(ClusterSpec spec, String folder) {
        this.folder = folder;
        this.spec = spec;
    }

    public Fact<Rendered> render(Shell shell, Circumstances circumstances) {
        Fact<Rendered> kept = answers.get(circumstances);
        if (kept != null) {
            return kept;
        }
        boolean controlPlane = circumstances.node().host().isControlPlane();
        Script script = Scripts.withPhases(Script.of(Renderer.class, "render"), spec, circumstances)
                .with("version", spec.kubernetes().tag())
                .with("kubeadm_folder", folder)
                .with("without_kubelet", KubeadmConfig.withoutKubelet(spec, circumstances))
                .with("kubelet_variants", KubeletSettings.variants(spec))
                .with("control_plane", Boolean.toString(controlPlane))
                .with("etcd", Boolean.toString(spec.etcd().external().isEmpty()))
                .with("dns", Boolean.toString(controlPlane && !spec.dns().disabled()))
                .with("proxy", Boolean.toString(controlPlane && spec.kubeProxy().enabled()));
        Result result = shell.read(script, DEADLINE);
        if (result.exitCode() == NO_KUBEADM) {
            return new Fact.Unknown<>("kubeadm " + spec.kubernetes() + " is not installed");
        }
        if (!result.succeeded() && result.exitCode() != REJECTED) {
            return new Fact.Unknown<>("kubeadm fails to render the configuration: "
                    + result.stderr().strip());
        }
        Fact<Rendered> answer = new Fact.Known<>(
                result.exitCode() == REJECTED
                        ? new Rendered(Map.of(), Optional.of(result.stderr().strip()))
                        : new Rendered(documents(result), Optional.empty()));
        answers.put(circumstances, answer);
        return answer;
    }

    private static Map<String, String> documents(Result result) {
        return Pattern.compile("\n=== ")
                .splitAsStream(result.stdout())
                .skip(1)
                .map(section -> section.split("\n", 2))
                .collect(Collectors.toMap(section -> section[0], section -> section[1]));
    }
}
