package dev.trueup.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.Fronts;
import dev.trueup.it.support.Processes;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.lab.Squid;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The proxy, the hosts' CAs, and containerd's registries and configuration, judged by real pulls and downloads. */
public final class RuntimeCases implements SettingCases {
    private static final String PULLED = "pulled";
    private static final String UNKNOWN_CA = "unknown authority";
    private static final String NO_LOGIN = "no basic auth credentials";
    private static final String FRONT = Fronts.ADDRESS;
    private static final String OUTSIDE_IMAGE = Squid.OUTSIDE + ":5000/busybox:1";

    private @Nullable Squid squid;

    @Override
    public void prepare(Cluster cluster) {
        Fronts.start(cluster.lab());
        squid = Squid.start(cluster.lab().lab(), "cases", "way-out");
    }

    @Override
    public List<Setting> settings() {
        return List.of(proxy(), caBundle(), registryCa(), logins(), insecure(), mirrors(), defaultMirrors(), config());
    }

    private Setting proxy() {
        String yaml = """
                proxy: {http: "%s", https: "%<s", noProxy: [%s]}
                containerd: {registries: {"outside.test:5000": {insecure: true}}}
                """;
        String first = "http://cases:way-out@" + Squid.ADDRESS;
        String second = "http://cases:way-out@" + Squid.OTHER_ADDRESS;
        return Setting.named("proxy")
                .set(yaml.formatted(first, "inside.test"), cluster -> {
                    Processes.assertProxied(cluster.lab(), first, "inside.test");
                    assertPulls(cluster, Map.of(OUTSIDE_IMAGE, PULLED));
                    assertAptUses(cluster, 3128);
                })
                .change(yaml.formatted(second, "\"outside.test:5000\""), cluster -> {
                    Processes.assertProxied(cluster.lab(), second, "outside.test:5000");
                    assertPulls(cluster, Map.of(OUTSIDE_IMAGE, "lookup outside.test"));
                    assertAptUses(cluster, 3129);
                })
                .remove(cluster -> {
                    Processes.assertNotProxied(cluster.lab());
                    assertThat(aptDownload(cluster).stderr()).containsIgnoringCase("resolv");
                });
    }

    private void assertAptUses(Cluster cluster, int port) {
        aptDownload(cluster).orFail("download with apt");
        assertThat(Objects.requireNonNull(squid).requests())
                .contains(new Squid.Request(FRONT, port, 200, "http://outside.test:8080" + mirrorFile(cluster)));
    }

    private static Output aptDownload(Cluster cluster) {
        return cluster.lab()
                .host(Fronts.NODE)
                .exec(
                        "rm -f /tmp/got; /usr/lib/apt/apt-helper -o Acquire::Retries=0 download-file http://outside.test:8080"
                                + mirrorFile(cluster) + " /tmp/got");
    }

    private static String mirrorFile(Cluster cluster) {
        String arch = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "amd64";
        return "/release/" + cluster.lab().lab().kubernetes().tag() + "/bin/linux/" + arch + "/kubeadm.sha256";
    }

    private static Setting caBundle() {
        return Setting.named("os.caBundle")
                .set("os: {caBundle: {file: ca-c.pem}}", cluster -> assertTrusts(cluster, 5003))
                .change("os: {caBundle: {file: ca-d.pem}}", cluster -> assertTrusts(cluster, 5004))
                .remove(cluster -> assertTrusts(cluster, 0));
    }

    /** curl on every host, and containerd, take the certificate at one of two ports alone. */
    private static void assertTrusts(Cluster cluster, int trusted) {
        Map<String, String> pulls = new HashMap<>();
        for (int port : List.of(5003, 5004)) {
            pulls.put(image(port), port == trusted ? PULLED : UNKNOWN_CA);
            for (LabHost host : cluster.lab().nodes()) {
                Output curl = host.exec("curl -fsS https://" + FRONT + ":" + port + "/v2/");
                assertThat(curl.exitCode()).as(curl.stderr()).isEqualTo(port == trusted ? 0 : 60);
            }
        }
        assertPulls(cluster, pulls);
    }

    private static Setting registryCa() {
        String yaml = registries("'FRONT:5001': {ca: {file: ca-%s.pem}}, 'FRONT:5002': {ca: {file: ca-%<s.pem}}");
        return Setting.named("a registry's CA")
                .set(yaml.formatted("a"), pulls(image(5001), PULLED, image(5002), UNKNOWN_CA))
                .change(yaml.formatted("b"), pulls(image(5001), UNKNOWN_CA, image(5002), PULLED))
                .remove(pulls(image(5001), UNKNOWN_CA, image(5002), UNKNOWN_CA));
    }

    /** On loopback plain HTTP needs no setting, so that the login is all that the entries hold. */
    private static Setting logins() {
        String yaml = registries("'127.0.0.1:5005': {%s}, '127.0.0.1:5006': {%<s}");
        String alices = "127.0.0.1:5005/busybox:1";
        String bobs = "127.0.0.1:5006/busybox:1";
        return Setting.named("a registry's login")
                .set(yaml.formatted("username: alice, password: \"first'pass\""), pulls(alices, PULLED, bobs, "401"))
                .change(yaml.formatted("username: bob, password: second pass"), pulls(alices, "401", bobs, PULLED))
                .remove(pulls(alices, NO_LOGIN, bobs, NO_LOGIN));
    }

    private static Setting insecure() {
        String yaml = registries("'FRONT:5007': {insecure: %s}, 'FRONT:5010': {insecure: %s}");
        String plain = FRONT + ":5010/second:1";
        // containerd 2 reports what the mirror of _default said instead.
        String notHttps = "HTTP response to HTTPS client|not found";
        return Setting.named("an insecure registry")
                .set(yaml.formatted(true, false), pulls(image(5007), PULLED, plain, notHttps))
                .change(yaml.formatted(false, true), pulls(image(5007), UNKNOWN_CA + "|not found", plain, PULLED))
                .remove(pulls(image(5007), UNKNOWN_CA, plain, notHttps));
    }

    private static Setting mirrors() {
        String first = "mirrored.test/first:1";
        String nested = "mirrored.test/nested:1";
        String failed = "mirrored.test";
        return Setting.named("a registry's mirrors")
                .set(
                        registries("mirrored.test: {mirrors: ['http://FRONT:5009']}"),
                        pulls(first, PULLED, nested, failed))
                .change(registries("""
                                mirrored.test: {mirrors: ['http://FRONT:5010', 'https://FRONT:5008/v2/cache']},
                                  'FRONT:5008': {ca: {file: ca-b.pem}, username: bob, password: second pass}"""), pulls(first, failed, nested, PULLED))
                .remove(pulls(first, failed, nested, failed));
    }

    private static Setting defaultMirrors() {
        String yaml = registries("_default: {mirrors: ['http://FRONT:%d']}");
        String first = "any.test/first:1";
        String second = "any.test/second:1";
        String failed = "any.test";
        return Setting.named("the mirrors of _default")
                .set(yaml.formatted(5009), pulls(first, PULLED, second, failed))
                .change(yaml.formatted(5010), pulls(first, failed, second, PULLED))
                .remove(pulls(first, failed, second, failed));
    }

    private static Setting config() {
        String yaml = """
                containerd:
                  config: |
                    metrics.address = "127.0.0.1:%d"
                    [plugins."io.containerd.grpc.v1.cri"]
                    restrict_oom_score_adj = true
                """;
        return Setting.named("containerd.config")
                .set(yaml.formatted(1338), cluster -> assertMetricsAt(cluster, "1338"))
                .change(yaml.formatted(1339), cluster -> assertMetricsAt(cluster, "1339"))
                .remove(cluster -> assertMetricsAt(cluster, ""));
    }

    private static void assertMetricsAt(Cluster cluster, String port) {
        String ask = "for port in 1338 1339; do curl -fs -o /dev/null 127.0.0.1:$port/v1/metrics && echo $port; done";
        assertThat(cluster.lab().nodes())
                .allSatisfy(host -> assertThat(host.exec(ask).stdout().strip()).isEqualTo(port));
    }

    private static String registries(String entries) {
        return "containerd: {registries: {" + entries.replace("FRONT", FRONT) + "}}";
    }

    private static String image(int port) {
        return FRONT + ":" + port + "/busybox:1";
    }

    private static Consumer<Cluster> pulls(String one, String itsEnd, String other, String othersEnd) {
        return cluster -> assertPulls(cluster, Map.of(one, itsEnd, other, othersEnd));
    }

    /** @param ends for each image "pulled", or a pattern of the error */
    private static void assertPulls(Cluster cluster, Map<String, String> ends) {
        List<String> images = List.copyOf(ends.keySet());
        List<String> results = Fronts.pull(cluster.lab(), images.toArray(String[]::new));
        for (int i = 0; i < images.size(); i++) {
            String end = ends.get(images.get(i));
            assertThat(results.get(i)).as(images.get(i)).containsPattern(end);
            assertThat(results.get(i).equals(PULLED)).as(results.get(i)).isEqualTo(PULLED.equals(end));
        }
    }
}
