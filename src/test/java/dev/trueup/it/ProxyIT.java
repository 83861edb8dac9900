package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.CurlPackage;
import dev.trueup.it.support.Processes;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.lab.Squid;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A cluster behind Squid, whose programs, images and packages are all at a name that only Squid resolves. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProxyIT {
    private static final String PASSWORD = "s3cr&t w$rd";
    private static final String URL = "http://nodes:s3cr%26t%20w%24rd@" + Squid.ADDRESS;
    private static final String NOBODY = "10.77.0.1:3130";
    private static final String[] OWN_EXCEPTIONS = {
        "localhost", "127.0.0.1", "api.lab.trueup.internal", "10.77.0.0/24", "10.244.0.0/16", "10.96.0.0/12", ".svc"
    };

    /** Any use of these would fail the run, and any trace of them on a host the test. */
    private static final Map<String, String> OPERATOR = Map.of(
            "http_proxy", "http://operator@127.0.0.1:9",
            "HTTPS_PROXY", "http://operator@127.0.0.1:9",
            "ALL_PROXY", "http://operator@127.0.0.1:9",
            "no_proxy", "operator.test",
            "NO_PROXY", "operator.test");

    @AutoClose
    private static final TestLab LAB = TestLab.of(HostOptions.controlPlane("cp1"), HostOptions.worker("w1"));

    private static final Cluster CLUSTER = new Cluster(LAB);
    private static final Squid SQUID = Squid.start(LAB.lab(), "nodes", PASSWORD);
    private static final StringBuilder PRINTED = new StringBuilder();

    @Test
    @Order(1)
    void aProxyThatDownloadsNeedIsCheckedFirst() {
        describe("http://" + NOBODY, "inside.test");
        assertThat(CLUSTER.refusal())
                .contains("cannot download kubelet through the proxy " + NOBODY)
                .contains("w1: the registry outside.test:5000 does not answer through the proxy " + NOBODY);
        describe("http://nodes:wrong@" + Squid.ADDRESS, "inside.test");
        assertThat(trueup("plan").stdout()).contains("refuses the login (HTTP 407)");
    }

    @Test
    @Order(2)
    void installs() {
        describe(URL, "inside.test");
        apply();
        LAB.assertServiceAnswers("w1", "cp1");
        Processes.assertProxied(LAB, URL, OWN_EXCEPTIONS);
        for (LabHost host : LAB.nodes()) {
            assertThat(served(host))
                    .anyMatch(url -> url.endsWith("/kubelet"))
                    .anyMatch(url -> url.contains("/v2/kube-proxy/blobs/"));
            assertThat(host.run("grep -rlE 's3cr|operator[@.]' /etc | xargs stat -c %a")
                            .lines())
                    .containsOnly("600");
            assertThat(host.run("systemctl show containerd kubelet")).doesNotContain("s3cr");
        }
    }

    @Test
    @Order(3)
    void aNewWorkerAndALongerNoProxyReachEveryProcessInOneApply() {
        Set<String> workloads = CLUSTER.workloadContainers();
        LAB.add(HostOptions.worker("w2"));
        serveCurlAsAPackage(LAB.host("cp1"), LAB.host("w2"));
        describe(URL, "inside.test, 192.0.2.0/24");
        assertThat(trueup("plan").stdout()).contains("192.0.2.0/24");
        assertThat(apply()).containsOnlyOnce("w1: reconfigure containerd").contains("w2: install packages");
        Processes.assertProxied(LAB, URL, OWN_EXCEPTIONS);
        Processes.assertProxied(LAB, URL, "inside.test", "192.0.2.0/24");
        assertThat(Processes.proxyVariables(LAB).toString())
                .contains("w2 kube-proxy")
                .doesNotContain("operator");
        assertThat(served(LAB.host("w2"))).anyMatch(url -> url.endsWith("/curl.deb"));
        assertThat(CLUSTER.workloadContainers()).isEqualTo(workloads);
        LAB.assertServiceAnswers("w1", "cp1");
    }

    @Test
    @Order(4)
    void aNewWorkerAloneRestartsNothingElsewhere() {
        Map<String, Integer> before = Processes.pids(LAB);
        LAB.add(HostOptions.worker("w3"));
        describe(URL, "inside.test, 192.0.2.0/24");
        apply();
        assertThat(Processes.pids(LAB)).containsAllEntriesOf(before).containsKey("w3 kubelet");
    }

    @Test
    @Order(5)
    void anUnreachableProxyThatNothingNeedsIsANotice() {
        describe("http://" + NOBODY, "inside.test");
        assertThat(trueup("plan").stdout())
                .contains("the proxy " + NOBODY + " cannot be reached from cp1, w1, w2, w3")
                .doesNotContain("Failed checks");
    }

    @Test
    @Order(6)
    void removingTheProxyRemovesItEverywhere() {
        Set<String> workloads = CLUSTER.workloadContainers();
        LAB.editFile(file -> file.remove("proxy"));
        apply();
        Processes.assertNotProxied(LAB);
        for (LabHost host : LAB.nodes()) {
            assertThat(host.exec("grep -rlF " + Squid.ADDRESS + " /etc /var/lib/trueup")
                            .stdout())
                    .isEmpty();
        }
        assertThat(CLUSTER.system("get", "configmaps,daemonsets,pods", "-o", "yaml"))
                .doesNotContain(Squid.ADDRESS);
        assertThat(CLUSTER.workloadContainers()).isEqualTo(workloads);
    }

    /** Last, since a tunnel is logged when it ends, and by now every process that had the proxy has. */
    @Test
    @Order(7)
    void squidSawNoClusterTrafficAndNobodySawThePassword() throws IOException {
        assertThat(SQUID.requests())
                .isNotEmpty()
                .allMatch(request -> request.target().matches("(http://)?(cp1\\.)?outside\\.test:.*"));
        assertThat((PRINTED + CLUSTER.logs()).lines())
                .anyMatch(line -> line.contains(Squid.ADDRESS))
                .noneMatch(line -> line.contains("s3cr"));
    }

    private static void describe(String proxy, String noProxy) {
        LAB.editFile(file -> {
            file.withObject("/proxy").put("http", proxy).put("https", proxy).put("noProxy", noProxy);
            file.withObject("/artifacts")
                    .put("fetch", "hosts")
                    .put("kubernetes", "http://outside.test:8080/release/v{version}/bin/linux/{arch}/{name}")
                    .put("imageRepository", "outside.test:5000");
            file.withObject("/containerd/registries/outside.test:5000").put("insecure", true);
        });
    }

    private static List<String> apply() {
        Output output = trueup("apply", "--yes", "-o", "json");
        assertThat(output.exitCode())
                .as("%s%n%s", output.stdout(), output.stderr())
                .isZero();
        return Cluster.titles(Cluster.json(output).path("applied"));
    }

    private static Output trueup(String... arguments) {
        Output output = LAB.trueup(arguments).env(OPERATOR).run();
        PRINTED.append(output.stdout()).append(output.stderr());
        return output;
    }

    private static List<String> served(LabHost host) {
        return SQUID.requests().stream()
                .filter(request -> request.client().equals(host.address()) && request.status() == 200)
                .map(Squid.Request::target)
                .toList();
    }

    /** The lab has no route to Debian, so one host serves a repository of the one package that another lacks. */
    private static void serveCurlAsAPackage(LabHost server, LabHost client) {
        server.run(CurlPackage.BUILD + """
                cat >haproxy.cfg <<END
                global
                  maxconn 10
                  tune.bufsize 1000000
                frontend repository
                  mode http
                  bind :8081
                  http-request return content-type text/plain file /var/repo/Packages if { path_end /Packages }
                  http-request return content-type text/plain file /var/repo/curl.deb if { path_end /curl.deb }
                  http-request return status 404
                END
                systemd-run --quiet --service-type notify haproxy -Ws -f /var/repo/haproxy.cfg
                """);
        client.run("""
                rm -f /usr/bin/curl /etc/apt/sources.list.d/*
                echo 'deb [trusted=yes] http://cp1.outside.test:8081/ ./' >/etc/apt/sources.list
                """);
    }
}
