package dev.trueup.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Addons;
import dev.trueup.it.support.Cluster;
import dev.trueup.lab.Await;
import dev.trueup.lab.Lab;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The images' repository, etcd's tag and the DNS cache's switch. Without a case's value, the lab's own applies. */
final class RemainingCases implements SettingCases {
    /** New images restart everything, and the other areas' proxy and mirrors would be in their way. */
    private static final int ALONE = 8;

    @Override
    public List<Setting> settings() {
        return List.of(
                imageRepository().inBatch(ALONE),
                etcdTag().inBatch(ALONE),
                dnsCache().inBatch(ALONE));
    }

    /** Both names lead to the lab's registry. */
    private static Setting imageRepository() {
        String yaml = """
                artifacts: {imageRepository: %s}
                containerd: {registries: {%<s: {mirrors: ['http://%s']}}}
                """;
        return Setting.named("the images' repository")
                .set(yaml.formatted("first.test", Lab.REGISTRY), cluster -> assertImagesFrom(cluster, "first.test"))
                .change(
                        yaml.formatted("second.test", Lab.REGISTRY),
                        cluster -> assertImagesFrom(cluster, "second.test"))
                .remove(cluster -> assertImagesFrom(cluster, Lab.REGISTRY));
    }

    private static Setting etcdTag() {
        Function<String, Consumer<Cluster>> runs = tag -> cluster -> assertThat(images(cluster))
                .filteredOn(image -> image.contains("/etcd:"))
                .singleElement()
                .asString()
                .endsWith(":" + tag);
        String kubeadms = "3.5.21-0";
        return Setting.named("etcd's tag")
                .set("etcd: {imageTag: " + Lab.ETCD_TAG + "}", runs.apply(Lab.ETCD_TAG))
                .change("etcd: {imageTag: " + kubeadms + "}", runs.apply(kubeadms))
                .remove(runs.apply(Lab.ETCD_TAG));
    }

    private static Setting dnsCache() {
        return Setting.named("the DNS cache's switch")
                .set("dns: {nodeLocal: {enabled: true}}", cluster -> assertNameServer(cluster, "169.254.20.10", 3))
                .change("dns: {nodeLocal: {enabled: false}}", cluster -> assertNameServer(cluster, "10.96.0.10", 0))
                .remove(cluster -> assertNameServer(cluster, "10.96.0.10", 0));
    }

    private static void assertImagesFrom(Cluster cluster, String repository) {
        Await.until(
                "the pods to have their images from " + repository,
                Duration.ofMinutes(1),
                () -> images(cluster).stream().allMatch(image -> image.startsWith(repository + "/")),
                () -> images(cluster).toString());
        assertThat(images(cluster)).hasSizeGreaterThanOrEqualTo(9);
    }

    /** Those of the running pods in kube-system. A status would name any of the names that an image has on its host. */
    private static List<String> images(Cluster cluster) {
        String images = cluster.system(
                "get", "pods", "--field-selector=status.phase=Running", "-o", "jsonpath={..spec.containers[*].image}");
        return List.of(images.strip().split(" ", -1));
    }

    private static void assertNameServer(Cluster cluster, String address, int caches) {
        assertThat(new Addons(cluster).podNames("trueup-dns-cache")).hasSize(caches);
        cluster.lab()
                .nodes()
                .forEach(host -> assertThat(cluster.kubeletConfig(host.name())
                                .at("/clusterDNS/0")
                                .asString())
                        .isEqualTo(address));
    }
}
