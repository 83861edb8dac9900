package dev.trueup.it;

import static dev.trueup.lab.HostOptions.Trait.IPV6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Installs clusters with IPv6 ranges, and reads their addresses and traffic in each family. */
@Tag("long")
class DualStackIT {
    private static final Family V4 = new Family("IPv4", "10.244.0.0/16", "10.96.0.0/12", "10.77.0.1");
    private static final Family V6 = new Family("IPv6", "fd00:10:244::/56", "fd00:10:96::/112", "fd77::1");
    private static final Duration TRAFFIC = Duration.ofSeconds(45);

    /** @param router outside the cluster, and without a route back to the pods */
    private record Family(String name, String pods, String services, String router) {}

    private final SoftAssertions softly = new SoftAssertions();

    @AfterEach
    void reportEveryFailure() {
        softly.assertAll();
    }

    @Test
    void dualStack() throws IOException {
        try (TestLab lab = twoHosts()) {
            lab.editFile(file -> {
                setRanges(file, List.of(V4, V6));
                file.withObject("/hosts/1").putArray("taints").add("joined=tainted:PreferNoSchedule");
                eachHost(
                        lab,
                        file,
                        (entry, host) -> entry.putArray("nodeAddress")
                                .add(host.address())
                                .add(host.ipv6Address()));
            });
            Cluster cluster = new Cluster(lab);
            LabHost w1 = lab.host("w1");
            w1.run("ip -6 route replace default via fd77::1 proto ra");
            w1.run("ip6tables -A INPUT -p tcp --dport 9 -j DROP");

            installAndExamine(cluster, List.of(V4, V6));

            softly.assertThat(words(lab, "node", "w1", "{.spec.taints[*].key}")).containsExactly("joined");
            softly.assertThat(w1.run("cat /proc/sys/net/ipv6/conf/eth0/accept_ra"))
                    .isEqualToIgnoringNewLines("2");
            softly.check(() -> cluster.withFile(
                    file -> {
                        setRanges(file, List.of(V4));
                        eachHost(lab, file, (entry, _) -> entry.remove("nodeAddress"));
                    },
                    () -> assertThat(cluster.refusal()).contains("network.pods", "network.services", "cannot change")));
            softly.check(() -> repairsLostRoutesAndRules(cluster, w1));
            softly.check(() -> resetLeavesOnlyOthersRules(lab, w1));
        }
    }

    @Test
    void ipv6Only() throws IOException {
        try (TestLab lab = twoHosts()) {
            lab.editFile(file -> {
                setRanges(file, List.of(V6));
                eachHost(lab, file, (entry, host) -> entry.put("address", host.ipv6Address()));
            });
            Cluster cluster = new Cluster(lab);
            LabHost cp1 = lab.host("cp1");
            cp1.run("ip6tables -A INPUT -p tcp --dport 6443 -j REJECT --reject-with tcp-reset");
            softly.check(() -> assertThat(cluster.refusal()).contains("TCP port 6443 of cp1 (fd77::11) is blocked"));
            cp1.run("ip6tables -F INPUT");

            installAndExamine(cluster, List.of(V6));

            softly.assertThat(lab.trueup("status").run().exitCode())
                    .as("status")
                    .isZero();
            Output doctor =
                    lab.trueup("doctor", "--probe-image", Lab.BUSYBOX_IMAGE).run();
            softly.assertThat(doctor.exitCode())
                    .withFailMessage("%s%s", doctor.stdout(), doctor.stderr())
                    .isZero();
            softly.assertThat(lab.trueup("kubeconfig").run().stdout()).contains("https://[fd77::11]:6443");
        }
    }

    private static TestLab twoHosts() {
        return TestLab.of(
                HostOptions.controlPlane("cp1").with(IPV6),
                HostOptions.worker("w1").with(IPV6));
    }

    private static void setRanges(ObjectNode file, List<Family> families) {
        ArrayNode pods = file.withObject("/network").putArray("pods");
        ArrayNode services = file.withObject("/network").putArray("services");
        for (Family family : families) {
            pods.add(family.pods());
            services.add(family.services());
        }
    }

    private static void eachHost(TestLab lab, ObjectNode file, BiConsumer<ObjectNode, LabHost> edit) {
        file.path("hosts")
                .forEach(entry -> edit.accept(
                        (ObjectNode) entry, lab.host(entry.path("name").asString())));
    }

    private void installAndExamine(Cluster cluster, List<Family> families) {
        TestLab lab = cluster.lab();
        cluster.apply();
        softly.check(cluster::assertSettled);
        lab.assertServiceAnswers("cp1", "w1");
        lab.kubectl("patch", "service", "hello", "--patch", "{\"spec\": {\"ipFamilyPolicy\": \"PreferDualStack\"}}");

        List<String> pod = words(lab, "pods", "--selector=app=hello", "{.items[0].status.podIPs[*].ip}");
        List<String> service = words(lab, "service", "hello", "{.spec.clusterIPs[*]}");
        assertThat(pod).hasSameSizeAs(families);
        assertThat(service).hasSameSizeAs(families);
        for (int i = 0; i < families.size(); i++) {
            Family family = families.get(i);
            String podAddress = pod.get(i);
            String serviceAddress = service.get(i);
            softly.assertThat(podAddress).matches(Cidr.parse(family.pods()).orElseThrow()::contains, family.pods());
            softly.assertThat(serviceAddress)
                    .matches(Cidr.parse(family.services()).orElseThrow()::contains, family.services());
            softly.check(() -> awaitPage(lab, Names.inUrl(podAddress) + ":8080"));
            softly.check(() -> awaitPage(lab, Names.inUrl(serviceAddress)));
            softly.assertThat(
                            inClient(lab, "ping", "-c1", "-W5", family.router()).exitCode())
                    .as("%s is masqueraded on the way out", family.name())
                    .isZero();
        }
        softly.check(() -> cluster.withFile(
                file -> file.withArray("/network/pods").set(families.size() - 1, "fd00:10:245::/56"),
                () -> assertThat(cluster.refusal()).contains("network.pods", V6.pods(), "cannot change")));
    }

    private static void repairsLostRoutesAndRules(Cluster cluster, LabHost w1) {
        w1.run("ip -6 route flush proto 177; ip6tables -t nat -F TRUEUP-MASQUERADE");
        w1.run("echo 0 >/proc/sys/net/ipv6/conf/all/forwarding");

        assertThat(cluster.apply()).containsExactlyInAnyOrder("w1: prepare the system", "w1: route the pods' traffic");

        List<String> pod = words(cluster.lab(), "pods", "--selector=app=hello", "{.items[0].status.podIPs[*].ip}");
        awaitPage(cluster.lab(), Names.inUrl(pod.getLast()) + ":8080");
        assertThat(inClient(cluster.lab(), "ping", "-c1", "-W5", V6.router()).exitCode())
                .isZero();
    }

    private static void resetLeavesOnlyOthersRules(TestLab lab, LabHost w1) {
        lab.trueup("reset", "--yes", "--allow", "reset").run().orFail("reset");

        assertThat(w1.run("ip -6 route; ip -4 route; ip6tables-save"))
                .contains("default via fd77::1", "--dport 9 ")
                .doesNotContain("proto 177", "trueup0", "TRUEUP-", "KUBE-");
    }

    private static List<String> words(TestLab lab, String kind, String which, String path) {
        return List.of(lab.kubectl("get", kind, which, "-o", "jsonpath=" + path)
                .strip()
                .split(" ", -1));
    }

    private static void awaitPage(TestLab lab, String authority) {
        Supplier<Output> fetch = () -> inClient(lab, "timeout", "3", "wget", "-qO-", "http://" + authority);
        Await.until(
                authority + " to answer a pod on w1",
                TRAFFIC,
                () -> fetch.get().stdout().contains("hello from cp1"),
                () -> fetch.get().stderr());
    }

    private static Output inClient(TestLab lab, String... command) {
        return lab.lab()
                .kubectl(Stream.concat(Stream.of("exec", "deployment/client", "--"), Stream.of(command))
                        .toList())
                .run();
    }
}
