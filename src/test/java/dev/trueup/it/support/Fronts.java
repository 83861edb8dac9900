package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.lab.Await;
import dev.trueup.lab.LabHost;
import dev.trueup.remote.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The lab's registry and file mirror behind TLS, logins and other names, served by HAProxy on w1. fronts.cfg has the
 * ports. The certificates of the CAs are put beside the cluster file, as ca-a.pem to ca-d.pem.
 */
public final class Fronts {
    public static final String NODE = "w1";
    public static final String ADDRESS = "10.77.0.12";

    private static final AtomicInteger PODS = new AtomicInteger();

    private Fronts() {}

    public static void start(TestLab lab) {
        LabHost host = lab.host(NODE);
        assertThat(host.address()).isEqualTo(ADDRESS);
        host.shell("set -e\naddress=" + ADDRESS + "\n" + Resources.text(Fronts.class, "start-fronts.sh"))
                .input(Resources.text(Fronts.class, "fronts.cfg"))
                .run()
                .orFail("start the registry's fronts");
        for (String name : List.of("ca-a.pem", "ca-b.pem", "ca-c.pem", "ca-d.pem")) {
            try {
                Files.writeString(lab.file().resolveSibling(name), host.run("cat /var/fronts/" + name));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Has w1's kubelet pull the images afresh, and returns for each "pulled" or the runtime's error. */
    public static List<String> pull(TestLab lab, String... images) {
        List<String> pods =
                Stream.of(images).map(_ -> "pull-" + PODS.incrementAndGet()).toList();
        String manifests = IntStream.range(0, images.length)
                .mapToObj(index -> """
                        ---
                        apiVersion: v1
                        kind: Pod
                        metadata: {name: %s, namespace: kube-public, labels: {app: pull}}
                        spec:
                          nodeName: %s
                          restartPolicy: Never
                          terminationGracePeriodSeconds: 0
                          tolerations: [{operator: Exists}]
                          containers: [{name: it, image: "%s", imagePullPolicy: Always, command: ["true"]}]
                        """.formatted(pods.get(index), NODE, images[index]))
                .collect(Collectors.joining());
        lab.lab()
                .kubectl(List.of("create", "--validate=false", "-f", "-"))
                .input(manifests)
                .run()
                .orFail("create pods");
        try {
            return pods.stream().map(pod -> awaitPull(lab, pod)).toList();
        } finally {
            lab.kubectl("-n", "kube-public", "delete", "pods", "-l", "app=pull", "--wait=false");
        }
    }

    private static String awaitPull(TestLab lab, String pod) {
        List<String> states = new ArrayList<>();
        Await.until(
                "the pull of " + pod,
                Duration.ofMinutes(1),
                () -> {
                    states.add(lab.kubectl(
                            "-n",
                            "kube-public",
                            "get",
                            "pod",
                            pod,
                            "-o",
                            "jsonpath={.status.containerStatuses[0].state}"));
                    return states.getLast()
                            .matches("(?s).*(\"running\"|\"terminated\"|ErrImagePull|ImagePullBackOff).*");
                },
                states::getLast);
        return states.getLast().contains("\"waiting\"") ? states.getLast() : "pulled";
    }
}
