package dev.trueup.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.artifacts.ArtifactCache;
import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Notice;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Target;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.TrustStore;
import dev.trueup.parts.containerd.ImageName;
import dev.trueup.remote.Masker;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans for the proxy, the trust store and the registries, on systems that the lab does not have too. */
class RuntimePlanTest {
    private static final String PROXY =
            "proxy: {http: 'http://me:hunter2@proxy.test:3128', noProxy: [198.51.100.0/24]}\n";
    private static final String BUNDLE = "os: {caBundle: {file: src/test/resources/dev/trueup/workflow/two-cas.pem}}\n";

    private final Seen w1 = new Seen("192.0.2.2").program("/usr/sbin/update-ca-certificates", "");

    private Plan plan(String more) {
        ClusterSpec spec = Seen.spec(more);
        Seen cp1 = new Seen("192.0.2.1").program("/usr/sbin/update-ca-certificates", "");
        Facts facts = new Facts(
                Map.of("cp1", cp1.facts(), "w1", w1.facts()),
                Map.of(),
                new Fact.Absent<>(),
                Map.of(),
                Endpoint.stable(spec),
                "cp1");
        return new Planner(spec, Parts.all(new ArtifactCache(Map.of("HOME", "/nonexistent")))).plan(facts);
    }

    private static List<Change> changes(Plan plan, String title) {
        return plan.changes().stream()
                .filter(change -> change.target().equals(Target.host("w1"))
                        && change.title().startsWith(title))
                .toList();
    }

    private static String variables(Plan plan, String title) {
        return changes(plan, title).stream()
                .flatMap(change -> change.steps().stream())
                .map(step ->
                        step instanceof RunScript run ? run.script().variables().toString() : step.toString())
                .collect(Collectors.joining("\n"));
    }

    @Test
    void aptGetsAnExceptionForASourceThatOnlyARangeCovers() {
        w1.reading("package-source", "http://198.51.100.9:8080");
        assertThat(variables(plan(PROXY), "configure apt"))
                .contains("Acquire::http::Proxy \"http://me:hunter2@proxy.test:3128\";")
                .contains("Acquire::https::Proxy \"DIRECT\";", "Acquire::http::Proxy::198.51.100.9 \"DIRECT\";")
                .contains("umask_0=077");
        w1.file("/etc/apt/apt.conf.d/99trueup-proxy", ManagedFiles.HEADER);
        assertThat(variables(plan(""), "configure apt")).contains("removals=/etc/apt/apt.conf.d/99trueup-proxy");
    }

    @Test
    void dnfGetsTheProxyUnlessThatWouldCutARepositoryOff() {
        w1.without("apt-get", "ip").program("/usr/bin/dnf", "");
        assertThat(variables(plan(PROXY), "configure dnf")).contains("url=http://me:hunter2@proxy.test:3128");
        w1.reading("package-source", "http://198.51.100.9");
        Plan plan = plan(PROXY);
        assertThat(changes(plan, "configure dnf")).isEmpty();
        assertThat(plan.notices()).anyMatch(notice -> notice.message().contains("proxy=_none_"));
        assertThat(variables(plan, "install packages"))
                .contains("http_proxy=http://me:", "198.51.100.0/24,198.51.100.9");
        w1.reading("dnf-proxy", "http://old.test");
        assertThat(changes(plan(""), "configure dnf")).hasSize(1);
    }

    @Test
    void anUnreachableProxyFailsACheckOnlyWhenPackagesNeedIt() {
        w1.reading("proxy-unreachable", "proxy.test:3128").reading("package-source", "http://packages.test");
        assertThat(plan(PROXY).problems()).isEmpty();
        assertThat(plan(PROXY).notices())
                .contains(new Notice(Target.CLUSTER, "the proxy proxy.test:3128 cannot be reached from w1"));
        w1.without("ip");
        assertThat(plan(PROXY).problems())
                .extracting(Problem::message)
                .containsExactly("lacks ip, and cannot reach the proxy proxy.test:3128 to install from");
    }

    @ParameterizedTest
    @CsvSource({
        "debian, update-ca-certificates, /usr/local/share/ca-certificates/trueup-",
        "flatcar, update-ca-certificates, /etc/ssl/certs/trueup-",
        "rhel, update-ca-trust, /etc/pki/ca-trust/source/anchors/trueup-"
    })
    void eachCaGoesWhereTheSystemLooksBeforeAnyDownload(String system, String tool, String path) {
        w1.system(system, "amd64", 2, false).without("ip").program("/usr/bin/" + tool, "");
        Plan plan = plan(BUNDLE + "artifacts: {fetch: hosts}");
        assertThat(variables(plan, "update the trust store")).contains("path_0=" + path, "path_1=" + path);
        assertThat(changes(plan, "install"))
                .isNotEmpty()
                .allMatch(change -> change.follows().stream()
                        .anyMatch(changes(plan, "update the trust store")
                                .getFirst()
                                .provides()::contains));
    }

    @Test
    void aHostWithoutATrustStoreIsRefusedABundle() {
        w1.without("update-ca-certificates");
        assertThat(plan("").problems()).isEmpty();
        assertThat(plan(BUNDLE).problems()).singleElement().asString().contains("ca-certificates");
    }

    @Test
    void everythingThatContainerdReadsAtItsStartMakesOneRestart() {
        w1.running("containerd", "/usr/local/bin/containerd")
                .file(TrustStore.RECORD, ManagedFiles.HEADER + "trueup-1\n");
        Plan plan = plan(PROXY + "containerd: {registries: {docker.io: {username: me, password: \"it's hunter2\"}}}");
        assertThat(changes(plan, "reconfigure containerd")).singleElement().satisfies(change -> {
            assertThat(change.disruption()).isEqualTo(Disruption.RESTART);
            assertThat(change.reasons().toString()).contains("trust store", "containerd-proxy.env", "config.toml");
        });
        String written = variables(plan, "reconfigure containerd");
        assertThat(written).contains("configs.'registry-1.docker.io'.auth.username = 'me'");
        assertThat(new Masker().maskPatterns(written)).doesNotContain("hunter2");
    }

    @Test
    void mirrorsKeepTheirOrderAndTheirOwnTrust() {
        String written = variables(plan("""
                        containerd:
                          registries:
                            docker.io:
                              mirrors: [https://z.test/v2/hub/, http://b.test, https://a.test]
                              ca: {file: src/test/resources/dev/trueup/workflow/two-cas.pem}
                            a.test: {insecure: true}
                        """), "configure registries");
        assertThat(written).contains("""
                server = "https://registry-1.docker.io"
                ca = "/etc/containerd/certs.d/docker.io/trueup-ca.pem"

                [host."https://z.test/v2/hub"]
                  capabilities = ["pull", "resolve"]
                  ca = "/etc/containerd/certs.d/docker.io/trueup-ca.pem"
                  override_path = true

                [host."http://b.test"]
                  capabilities = ["pull", "resolve"]

                [host."https://a.test"]
                  capabilities = ["pull", "resolve"]
                  skip_verify = true
                """);
    }

    @Test
    void aRegistryWithOnlyACaStillHasTheTableThatContainerd17Needs() {
        String ca = "{ca: {file: src/test/resources/dev/trueup/workflow/two-cas.pem}}";
        assertThat(variables(plan("containerd: {registries: {r.test: " + ca + "}}"), "configure registries"))
                .contains("r.test/trueup-ca.pem\"\n\n[host]\n");
    }

    @Test
    void thePauseImageIsPulledAheadOnlyFromBehindALogin() {
        String login =
                "containerd: {registries: {m.test: {username: me, password: secret}, _default: {mirrors: [%s]}}}";
        assertThat(changes(plan(login.formatted("https://open.test")), "pull the pause"))
                .isEmpty();
        assertThat(changes(plan(login.formatted("https://m.test")), "pull the pause"))
                .hasSize(1);
        w1.reading("pause-present", "yes");
        assertThat(changes(plan(login.formatted("https://m.test")), "pull the pause"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _default: {username: me, password: hunter2}        | sent to every registry
            r.test: {username: me}                             | go together
            r.test: {mirrors: [https://me:hunter2@m.test]}     | its login goes into an entry
            r.test: {mirrors: [m.test]}                        | a mirror is http
            r.test/path: {insecure: true}                      | no scheme or path
            """)
    void badRegistriesAreNamedWithoutTheirPasswords(String entry, String complaint) {
        assertThatThrownBy(() -> Seen.spec("containerd: {registries: {" + entry + "}}"))
                .hasMessageContaining(complaint)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "pause, docker.io/library/pause:latest",
        "team/pause:3, docker.io/team/pause:3",
        "r.test:5000/a/b, r.test:5000/a/b:latest",
        "localhost/a:1@sha256:ab, localhost/a@sha256:ab"
    })
    void imageNamesAreCompleted(String image, String complete) {
        assertThat(ImageName.parse(image)).hasToString(complete);
    }
}
