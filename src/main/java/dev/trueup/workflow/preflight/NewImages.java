package dev.trueup.workflow.preflight;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Membership;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.containerd.PauseImage;
import dev.trueup.spec.ClusterSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/** The images that a plan makes a host pull: those that the file calls for and that are not in use yet. */
final class NewImages {
    /** @param exact false while kubeadm cannot be asked, so that the tag is only the one it is likely to choose */
    record Wanted(String image, boolean exact) {}

    private final Situation situation;
    private final ClusterSpec spec;
    private final Set<Target> changed;

    NewImages(Situation situation, Set<Target> changed) {
        this.situation = situation;
        this.spec = situation.spec();
        this.changed = changed;
    }

    List<Wanted> on(Host host) {
        boolean touched = changed.contains(host.target());
        boolean fresh = touched && !Membership.hasSeenApi(host);
        List<Wanted> images = new ArrayList<>();
        BiConsumer<Wanted, Optional<String>> unlessInUse = (wanted, inUse) -> {
            if (fresh || inUse.filter(image -> isOther(wanted, image)).isPresent()) {
                images.add(wanted);
            }
        };
        if (touched) {
            unlessInUse.accept(
                    new Wanted(PauseImage.wanted(spec.forKubeadm(host.spec())), true),
                    PauseImage.configured(host.facts()));
        }
        for (StaticPod pod : StaticPod.ALL) {
            if (touched && pod.runsOn(spec, host.spec())) {
                unlessInUse.accept(wanted(pod), image(pod.manifest(host.facts())));
            }
        }
        boolean addons = host.spec().isNode() && (fresh || changed.contains(Target.CLUSTER));
        if (addons && spec.kubeProxy().enabled()) {
            unlessInUse.accept(
                    rendered("kube-proxy").orElse(new Wanted(Images.kubernetes(spec, "kube-proxy"), true)),
                    inApi("DaemonSet", "kube-proxy"));
        }
        if (addons && host.isControlPlane() && !spec.dns().disabled()) {
            unlessInUse.accept(
                    rendered("coredns").orElse(new Wanted(Images.coreDns(spec), false)),
                    inApi("Deployment", "coredns"));
        }
        return images;
    }

    private Wanted wanted(StaticPod pod) {
        return rendered(pod.name())
                .orElse(
                        pod.equals(StaticPod.ETCD)
                                ? new Wanted(
                                        Images.etcd(spec),
                                        spec.etcd().imageTag().isPresent())
                                : new Wanted(Images.kubernetes(spec, pod.name()), true));
    }

    private static boolean isOther(Wanted wanted, String inUse) {
        String image = wanted.image();
        return wanted.exact()
                ? !image.equals(inUse)
                : !inUse.startsWith(image.substring(0, image.lastIndexOf(':') + 1));
    }

    private Optional<Wanted> rendered(String name) {
        return Yaml.readAll(situation.rendered(name).orElse("")).stream()
                .flatMap(object -> image(object).stream())
                .findFirst()
                .map(image -> new Wanted(image, true));
    }

    /** Empty text for an add-on that is known to be missing, since any image is then a new one. */
    private Optional<String> inApi(String kind, String name) {
        return situation
                .api()
                .map(api ->
                        api.object(ObjectRef.system(kind, name)).map(Images::of).orElse(""));
    }

    private static Optional<String> image(JsonNode object) {
        return Optional.of(Images.of(object)).filter(image -> !image.isEmpty());
    }
}
