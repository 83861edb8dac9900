package dev.trueup.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.settings.Setting;
import dev.trueup.it.support.Background;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.CurlPackage;
import dev.trueup.it.support.HaLab;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.schema.Covers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Three control planes and two workers are upgraded and rebooted while they serve. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RollingIT {
    private static final String[] HOSTS = {"cp1", "cp2", "cp3", "w1", "w2"};
    private static final String DNS =
            "dns: {resources: {limits: {memory: 300Mi}}, blocks: \"kept.test:53 {\\n  whoami\\n}\"}";

    @AutoClose
    private static final HaLab LAB = new HaLab();

    private final Cluster cluster = LAB.cluster();

    @Test
    @Order(1)
    void anUpgradeFailsNoRequest() {
        runAt("1.32.3");
        try (Traffic traffic = new Traffic(LAB)) {
            want("1.33.4");

            assertThat(cluster.apply())
                    .filteredOn(change -> change.endsWith("take out of service"))
                    .hasSize(5)
                    .endsWith("w1: take out of service", "w2: take out of service");

            assertRuns("1.33.4");
            traffic.assertNoneFailed("the upgrade");
        }
        assertThat(LAB.kubectl("-n kube-system get deployment/coredns configmap/coredns -o yaml"))
                .contains("memory: 300Mi", "kept.test:53");
    }

    @Test
    @Order(2)
    @Covers({"hooks.beforeDrain.host", "hooks.afterDrain.host"})
    void maintainRebootsEveryHostAndFailsNoRequest() throws InterruptedException {
        runAt("1.33.4");
        LAB.lab().editFile(file -> {
            file.withObject("/hooks/beforeDrain").put("host", Traffic.STOP);
            file.withObject("/hooks/afterDrain").put("host", Traffic.START);
        });
        Stream.of(HOSTS).forEach(name -> LAB.host(name).run("touch /run/not-rebooted"));
        try (Traffic traffic = new Traffic(LAB)) {
            maintain("--reboot");

            assertThat(HOSTS)
                    .noneMatch(name ->
                            LAB.host(name).exec("test -e /run/not-rebooted").succeeded());
            assertRuns("1.33.4");
            traffic.assertNoneFailed("the reboots");
        }
        LAB.host("w2").run(CurlPackage.BUILD + """
                rm -f /etc/apt/sources.list.d/*
                echo 'deb [trusted=yes] file:/var/repo ./' >/etc/apt/sources.list""");
        String command = "touch /run/reboot-required; echo \"$TRUEUP_HOST\" >/var/tmp/ran";
        assertThat(maintain("--upgrade-packages", "--run", command, "--limit", "w2"))
                .hasSize(3);
        assertThat(LAB.host("w2").run("dpkg-query -W curl; cat /var/tmp/ran")).isEqualTo("curl\t99\nw2\n");
        assertThat(maintain("--if-required"))
                .containsExactly("w2: take out of service", "w2: maintain", "w2: return to service");
        assertThat(maintain("--if-required")).isEmpty();
    }

    @Test
    @Order(3)
    void budgetsAndCordonsAreRespectedAndKillsFinished() throws InterruptedException {
        runAt("1.33.4");
        Traffic.deploy(LAB);
        LAB.kubectl("cordon cp3");
        want("1.34.3");
        requireAvailable(2);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(cluster.refusal()).contains("the disruption budget default/web would never let");
            assertThat(cordoned()).containsExactly("cp3");
        }
        requireAvailable(1);

        Set<String> kills = LAB.killAtEveryBoundary(
                at -> at.matches("\\w+ (cp2|cluster): .*"), "apply", "--yes", "--limit", "cp1,cp2,cp3");
        System.out.println("upgrade sweep: " + kills.size() + " kills at " + kills);
        assertThat(kills).contains("done cp2: restart kube-apiserver", "done cp2: take out of service");
        assertThat(cordoned()).containsExactly("cp3");

        try (Background run = Background.start(LAB.lab().trueup("apply", "--yes"))) {
            assertThat(run.awaitLine(line -> line.startsWith("[w1] done: install kubelet")))
                    .isPresent();
            LAB.host("w1").powerCut();
            assertThat(run.finish().exitCode()).isNotZero();
        }
        LAB.host("w1").boot();
        try (Background run = Background.start(LAB.lab().trueup("apply", "--yes"))) {
            assertThat(run.awaitLine(line -> line.startsWith("[w2] done: get ready")))
                    .isPresent();
            requireAvailable(2);
            Output blocked = run.finish();
            assertThat(blocked.exitCode()).isEqualTo(1);
            assertThat(blocked.stderr()).contains("the disruption budget default/web does not let");
        }
        assertThat(cordoned()).containsExactly("cp3");

        requireAvailable(1);
        String uid = startPodOnW1();
        assertThat(cluster.apply())
                .filteredOn(change -> change.endsWith("take out of service"))
                .containsExactly("w2: take out of service");
        assertThat(podUid()).isEqualTo(uid);
        assertThat(cordoned()).containsExactly("cp3");
        LAB.kubectl("uncordon cp3");
        assertRuns("1.34.3");
    }

    @Test
    @Order(4)
    void killsInAWorkersTurnAreFinishedAndSpareTheFinishedWorker() throws InterruptedException {
        LAB.blank("cp1", "w1", "w2");
        want("1.32.3");
        cluster.apply();
        want("1.33.4");
        cluster.apply("--limit", "cp1,w1");
        String uid = startPodOnW1();

        Set<String> kills = LAB.killAtEveryBoundary(at -> at.contains(" w2: "), "apply", "--yes");

        System.out.println("worker sweep: " + kills.size() + " kills at " + kills);
        assertThat(kills).contains("start w2: take out of service", "start w2: return to service");
        LAB.assertSettled("cp1", "w1", "w2");
        assertThat(LAB.kubectl("get nodes --no-headers").lines())
                .allMatch(node -> node.matches("\\S+ +Ready .* v1.33.4"));
        assertThat(podUid()).isEqualTo(uid);
    }

    private static String startPodOnW1() {
        LAB.kubectl("run settled --image " + Lab.BUSYBOX_IMAGE
                + " --overrides '{\"spec\": {\"nodeName\": \"w1\"}}' -- sleep 1000d");
        return podUid();
    }

    private static String podUid() {
        return LAB.kubectl("get pod settled -o jsonpath={.metadata.uid}");
    }

    /** A lab host that reboots only stops, so this stands in for its firmware. */
    private static List<String> maintain(String... flags) throws InterruptedException {
        String[] words = Stream.concat(Stream.of("maintain", "--yes", "-o", "json"), Stream.of(flags))
                .toArray(String[]::new);
        try (Background run = Background.start(LAB.lab().trueup(words))) {
            while (!run.endsWithin(Duration.ofSeconds(1))) {
                Stream.of(HOSTS)
                        .map(LAB::host)
                        .filter(host -> !host.isRunning())
                        .forEach(LabHost::boot);
            }
            Output output = run.finish();
            assertThat(output.exitCode()).as(output.stderr()).isZero();
            return Cluster.titles(Cluster.json(output).path("applied"));
        }
    }

    /** The cluster that the test before has left if it has this version, or else a new one. */
    private void runAt(String version) {
        LAB.list(HOSTS);
        if (!LAB.host("w2").exec("kubelet --version").stdout().contains(version)) {
            LAB.blank(HOSTS);
        }
        LAB.lab().editFile(new Setting.Stage(DNS, _ -> {})::mergeInto);
        want(version);
        cluster.apply();
    }

    private static void want(String version) {
        LAB.lab().lab().start(KubernetesVersion.parse(version).orElseThrow());
        LAB.lab().editFile(file -> file.put("kubernetes", version));
    }

    private static void assertRuns(String version) {
        LAB.assertSettled(HOSTS);
        assertThat(LAB.kubectl("get nodes --no-headers").lines())
                .allMatch(node -> node.matches("\\S+ +Ready .* v" + version));
        assertThat(LAB.kubectl("-n kube-system get pods -o 'jsonpath={.items[*].spec.containers[*].image}'")
                        .split(" ", -1))
                .filteredOn(image -> image.contains("/kube-"))
                .hasSize(14)
                .allMatch(image -> image.endsWith(":v" + version));
    }

    private static void requireAvailable(int pods) {
        LAB.kubectl("patch poddisruptionbudget web -p '{\"spec\": {\"minAvailable\": " + pods + "}}'");
        LAB.kubectl("wait poddisruptionbudget/web --timeout 120s --for jsonpath={.status.desiredHealthy}=" + pods);
    }

    private static List<String> cordoned() {
        return LAB.kubectl("get nodes --field-selector spec.unschedulable=true -o name")
                .lines()
                .map(node -> node.replace("node/", ""))
                .toList();
    }
}
