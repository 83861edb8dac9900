package dev.trueup.workflow.upgrade;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Rendered;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Programs;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Staged;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.containerd.ImageName;
import dev.trueup.release.EtcdVersions;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.KubeletSpec;
import dev.trueup.workflow.observe.Renderer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Shows the file's settings to the staged programs and the pulled images of an upgrade, without starting any. */
record Rehearsal(Situation situation, Host host, Route route) implements Step {
    private static final Duration DEADLINE = Duration.ofSeconds(90);

    @Override
    public void run(StepContext context) {
        Shell shell = context.shell(host.name());
        String etcdTag = Etcd.imageTag(host);
        for (Route.Stop stop : route.stops()) {
            ClusterSpec spec = situation.spec().at(stop.version(), Map.of());
            if (stop.nodes()) {
                tryKubelet(shell, spec);
            } else if (spec.keepsCluster(host.spec())) {
                etcdTag = tryStaticPods(shell, spec, etcdTag);
            }
        }
    }

    /** Returns the tag that etcd has afterwards. */
    private String tryStaticPods(Shell shell, ClusterSpec spec, String etcdTag) {
        Fact<Rendered> answer = new Renderer(spec, Staged.folder(host, spec.kubernetes()))
                .render(shell, Scripts.circumstances(situation.on(host)));
        Rendered rendered = answer.known()
                .orElseThrow(() -> new Failure(
                        answer instanceof Fact.Unknown<Rendered>(String why) ? why : "kubeadm gave no answer"));
        rendered.rejection().ifPresent(error -> {
            throw new Failure("kubeadm " + spec.kubernetes() + " rejects the configuration: " + error);
        });
        String next = etcdTag;
        for (StaticPod pod : StaticPod.ALL) {
            if (pod.runsOn(spec, host.spec())) {
                JsonNode manifest = Yaml.read(rendered.documents().getOrDefault(pod.name(), ""));
                next = pod.equals(StaticPod.ETCD) ? Images.tag(Images.of(manifest)) : next;
                tryFlags(
                        shell,
                        pod.name() + " of " + spec.kubernetes(),
                        ImageName.parse(Images.of(manifest)).toString(),
                        StaticPod.command(manifest));
            }
        }
        EtcdVersions.obstacle(etcdTag, next).ifPresent(obstacle -> {
            throw new Failure(obstacle);
        });
        return next;
    }

    private void tryKubelet(Shell shell, ClusterSpec spec) {
        if (Programs.isCurrent(spec, host, "kubelet")) {
            return;
        }
        KubeletSpec settings = spec.kubeletOf(host.spec());
        List<String> words = new ArrayList<>(List.of(Staged.folder(host, spec.kubernetes()) + "/kubelet"));
        settings.args().forEach((name, value) -> words.add("--" + name + "=" + value));
        Yaml.tree(settings.config())
                .path("featureGates")
                .properties()
                .forEach(gate -> words.add("--feature-gates=" + gate.getKey() + "="
                        + gate.getValue().asString("")));
        if (words.size() > 1) {
            tryFlags(shell, "the kubelet of " + spec.kubernetes(), "", words);
        }
    }

    private void tryFlags(Shell shell, String what, String image, List<String> words) {
        if (situation.spec().kubeadm().ignores("Flags")) {
            return;
        }
        // The kubelet fills a pod's variables in, and a line is one word here.
        List<String> plain = words.stream()
                .filter(word -> !word.contains("$(") && !word.contains("\n"))
                .toList();
        Script script =
                Script.of(Rehearsal.class, "try-flags").with("image", image).with("words", plain);
        String complaint = Failure.unlessSucceeded(script, shell.read(script, DEADLINE))
                .stdout()
                .strip();
        if (!complaint.isEmpty()) {
            throw new Failure(what + " does not take the file's settings, so no version was changed: " + complaint);
        }
    }
}
