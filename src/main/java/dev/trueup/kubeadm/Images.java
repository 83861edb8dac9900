package dev.trueup.kubeadm;

import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ClusterSpec;
import tools.jackson.databind.JsonNode;

/** The names under which kubeadm pulls the cluster's images. */
public final class Images {
    private Images() {}

    public static String kubernetes(ClusterSpec spec, String component) {
        return inRepository(spec, component, spec.kubernetes().tag());
    }

    public static String pause(ClusterSpec spec) {
        return inRepository(spec, "pause", spec.release().pauseTag());
    }

    /** Without a pinned tag this is the minor's first, which a patch release may have moved. */
    public static String etcd(ClusterSpec spec) {
        return inRepository(
                spec, "etcd", spec.etcd().imageTag().orElse(spec.release().etcdTag()));
    }

    /** The minor's first tag, which a patch release may have moved. Only the official registry nests the name. */
    public static String coreDns(ClusterSpec spec) {
        boolean official = spec.artifacts().imageRepository().equals(ArtifactsSpec.OFFICIAL_IMAGE_REPOSITORY);
        return inRepository(
                spec, official ? "coredns/coredns" : "coredns", spec.release().coreDnsTag());
    }

    public static String tag(String image) {
        return image.substring(image.lastIndexOf(':') + 1);
    }

    /** The image of a Pod, Deployment or DaemonSet; empty text for anything else. */
    public static String of(JsonNode object) {
        return container(object).path("image").asString("");
    }

    /** The container that bears the object's name, since a patch puts a sidecar first; or else the first. */
    public static JsonNode container(JsonNode object) {
        JsonNode pod = object.at("/spec/template").isObject() ? object.at("/spec/template") : object;
        return pod.at("/spec/containers")
                .valueStream()
                .filter(container -> container.path("name").equals(object.at("/metadata/name")))
                .findFirst()
                .orElse(pod.at("/spec/containers/0"));
    }

    private static String inRepository(ClusterSpec spec, String name, String tag) {
        return spec.artifacts().imageRepository() + "/" + name + ":" + tag;
    }
}
