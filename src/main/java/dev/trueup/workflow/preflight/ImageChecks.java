package dev.trueup.workflow.preflight;

import dev.trueup.engine.Host;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks each host whether it has, or can get, the images that it will need. */
final class ImageChecks {
    private static final Duration DEADLINE = Duration.ofSeconds(90);

    private ImageChecks() {}

    static List<Problem> run(Fleet fleet, Situation situation, List<Host> hosts) {
        ClusterSpec spec = situation.spec();
        // Mirrors in the user's own configuration lead elsewhere than the image's name does.
        boolean mirrored =
                !Yaml.tree(spec.containerd().config()).findValues("registry").isEmpty();
        if (spec.kubeadm().ignores("ImagePull") || mirrored) {
            return List.of();
        }
        return Parallel.flatMap(hosts, host -> {
            Script script = Script.of(ImageChecks.class, "find-images").with("images", images(situation, host));
            return fleet.shell(host.name())
                    .read(script, DEADLINE)
                    .stdout()
                    .lines()
                    .map(line -> new Problem(Problem.Kind.CHECK, host.target(), line))
                    .toList();
        });
    }

    private static List<String> images(Situation situation, Host host) {
        ClusterSpec spec = situation.spec();
        List<String> lines = new ArrayList<>(List.of(line(spec, Images.pause(spec), true)));
        if (spec.kubeProxy().enabled()) {
            lines.add(line(spec, Images.kubernetes(spec, "kube-proxy"), true));
        }
        if (host.isControlPlane()) {
            Stream.of(StaticPod.API_SERVER, StaticPod.CONTROLLER_MANAGER, StaticPod.SCHEDULER)
                    .forEach(pod -> lines.add(line(spec, Images.kubernetes(spec, pod.name()), true)));
            lines.add(rendered(situation, "etcd")
                    .orElse(line(spec, Images.etcd(spec), spec.etcd().imageTag().isPresent())));
            lines.add(rendered(situation, "coredns").orElse(line(spec, Images.coreDns(spec), false)));
        }
        return lines;
    }

    private static Optional<String> rendered(Situation situation, String name) {
        return Yaml.readAll(situation.rendered(name).orElse("")).stream()
                .map(Images::of)
                .filter(image -> !image.isEmpty())
                .findFirst()
                .map(image -> line(situation.spec(), image, true));
    }

    private static String line(ClusterSpec spec, String image, boolean exact) {
        String registry = image.substring(0, image.indexOf('/'));
        String repository = image.substring(image.indexOf('/') + 1, image.lastIndexOf(':'));
        // Without a dot or a port, the first word is an account at Docker Hub.
        if (!registry.matches("localhost|.*[.:].*")) {
            repository = registry + "/" + repository;
            registry = "docker.io";
        }
        ContainerdSpec.Registry settings = spec.containerd().registries().get(registry);
        boolean insecure =
                (settings != null && settings.insecure()) || registry.matches("(localhost|127\\.[\\d.]+)(:\\d+)?");
        return String.join(
                " ",
                registry.equals("docker.io") ? "registry-1.docker.io" : registry,
                repository,
                Images.tag(image),
                exact ? "exact" : "guess",
                insecure ? "insecure" : "secure");
    }
}
