package dev.trueup.it.ha;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.HaLab;
import dev.trueup.it.support.Writer;
import dev.trueup.lab.Await;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.lab.Program;
import dev.trueup.schema.Covers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Each kind of endpoint outlives a control plane, and a running cluster moves from one kind to another. */
@Tag("long")
class EndpointIT {
    private static final List<String> CONTROL_PLANES = List.of("cp1", "cp2", "cp3");
    private static final String VIP = "10.77.0.200";
    private static final String NEXT_VIP = "10.77.0.201";
    private static final String FIRST = "first.lab.test";
    private static final String SECOND = "second.lab.test";

    @AutoClose
    static HaLab lab = new HaLab();

    @BeforeEach
    void start() {
        lab.standard();
    }

    @Test
    void theNodesOwnBalancersOutliveTheFirstControlPlane() {
        assertDefault();
        LabHost worker = lab.host("w1");
        String pid = worker.run("systemctl show -p MainPID trueup-balancer");
        try (Writer writer = new Writer(lab)) {
            worker.run("""
                    sed -i '/server cp2 /d' /run/trueup-balancer/balancer.cfg
                    for copy in /var/lib/kubelet/pods/*/etc-hosts; do
                      text=$(sed 's/^127.0.0.1 api/10.77.0.250 api/' "$copy") && echo "$text" >"$copy"
                    done""");
            assertThat(lab.cluster().apply())
                    .containsExactlyInAnyOrder("w1: update the API balancer", "w1: prepare the system");
            assertThat(worker.run("systemctl show -p MainPID trueup-balancer")).isEqualTo(pid);
            assertThat(writer.failures()).isEmpty();
            assertDefault();

            outlive("cp1", writer, () -> {
                assertThat(operatorsServer())
                        .isEqualTo("https://" + lab.host("cp2").address() + ":6443");
                assertOperatorGetsIn();
                assertThat(lab.cluster().plan().stdout()).doesNotContain("balancer");
            });
        }
    }

    @Test
    @Covers({"endpoint.virtualIp", "endpoint.interface", "endpoint.routerId"})
    void aVirtualIpMovesOffADeadControlPlane() {
        setEndpoint(endpoint -> endpoint.put("virtualIp", "10.77.0.1"));
        assertThat(lab.cluster().tryApply().stdout()).contains("refused", "already answers at 10.77.0.1");
        try (Writer writer = new Writer(lab)) {
            setEndpoint(endpoint -> endpoint.put("virtualIp", VIP));
            lab.cluster().apply();
            assertEverythingUses(VIP + ":6443");
            assertThat(lab.host("w1").run("cat /etc/hosts; ls /etc/trueup"))
                    .doesNotContain("trueup.internal", "balancer");
            assertThat(operatorsServer()).isEqualTo("https://" + VIP + ":6443");

            String defaultRouterId = routerId();
            // A host answers for an address of any of its devices, so this one needs no wire.
            CONTROL_PLANES.forEach(name ->
                    lab.host(name).run("""
                    ip link show side0 >/dev/null 2>&1 || ip link add side0 type veth peer name side1
                    ip address replace %s/32 dev side0
                    ip link set side1 up
                    ip link set side0 up""".formatted(lab.host(name).address().replace("10.77.", "10.79."))));
            offerOn("side0", 76);
            offerOn("eth0", 77);
            CONTROL_PLANES.forEach(name -> lab.host(name).run("ip link delete side0"));

            setEndpoint(endpoint -> endpoint.put("virtualIp", NEXT_VIP));
            lab.cluster().apply();
            assertEverythingUses(NEXT_VIP + ":6443");
            assertThat(routerId()).isEqualTo(defaultRouterId);
            assertThat(servedNames()).contains(NEXT_VIP).doesNotContain(VIP);
            Await.until(
                    "the first address to go",
                    Cluster.PATIENCE,
                    () -> holders(VIP).isEmpty());

            String holder = awaitHolder(NEXT_VIP);
            outlive(holder, writer, () -> {
                assertThat(holders(NEXT_VIP)).hasSize(1).doesNotContain(holder);
                assertOperatorGetsIn();
            });

            setEndpoint(_ -> {});
            lab.cluster().apply();
            writer.assertNothingLost();
        }
        assertDefault();
        assertThat(holders(NEXT_VIP)).isEmpty();
        assertThat(servedNames()).doesNotContain(NEXT_VIP);
    }

    @Test
    @Covers("endpoint.address")
    void theUsersBalancerIsLeftForAnotherNameWhenItsFirstIsGone() throws InterruptedException {
        startUsersBalancer();
        setEndpoint(endpoint -> endpoint.put("address", "typo.lab.test:8443"));
        assertThat(lab.cluster().tryApply().stdout()).contains("refused", "typo.lab.test:8443 cannot be resolved");
        setEndpoint(endpoint -> endpoint.put("address", FIRST + ":8444"));
        assertThat(lab.cluster().tryApply().stdout()).contains("refused", "does not lead to the API");

        String credentials = lab.host("w1").run("cat /var/lib/kubelet/pki/kubelet-client-current.pem");
        try (Writer writer = new Writer(lab)) {
            setEndpoint(endpoint -> endpoint.put("address", FIRST + ":8443"));
            lab.cluster().apply();
            assertEverythingUses(FIRST + ":8443");
            outlive("cp2", writer, () -> assertThat(operatorsServer()).isEqualTo("https://" + FIRST + ":8443"));

            forget(FIRST);
            lab.host("w1").run("systemctl restart users-balancer");
            setEndpoint(endpoint -> endpoint.put("address", SECOND + ":8443"));
            lab.cluster().apply();
            assertEverythingUses(SECOND + ":8443");
            assertThat(servedNames()).contains(SECOND).doesNotContain(FIRST);
            writer.assertNothingLost();
        }
        assertThat(lab.host("w1").run("cat /var/lib/kubelet/pki/kubelet-client-current.pem"))
                .isEqualTo(credentials);

        setEndpoint(_ -> {});
        Set<String> kills = lab.killAtEveryBoundary(
                boundary -> boundary.matches("done (w1: (start|point|reconfigure) |cluster: (wait for|store) ).*"),
                "apply",
                "--yes");
        assertThat(kills).hasSizeGreaterThan(2);
        lab.host("w1").run("systemctl stop users-balancer");
        forget(SECOND);
        assertDefault();
        assertThat(servedNames()).doesNotContain(SECOND);
    }

    /** Cuts a control plane's power, sees writes go on, and brings it back. */
    private static void outlive(String name, Writer writer, Runnable meanwhile) {
        lab.host(name).powerCut();
        writer.awaitWrites();
        meanwhile.run();
        writer.assertNothingLost();
        lab.host(name).boot();
        Await.until(
                name + "'s return",
                Cluster.PATIENCE,
                () -> lab.lab().trueup("status").run().succeeded());
    }

    private static void assertDefault() {
        String name =
                lab.host("w1").run("awk '/ # trueup$/ { print $2 }' /etc/hosts").strip();
        assertEverythingUses(name + ":6443");
        assertThat(lab.host("w1")
                        .run("grep -h ' # trueup$' /etc/hosts /proc/$(pgrep -x kube-proxy)/root/etc/hosts")
                        .lines())
                .containsExactly("127.0.0.1 " + name + " # trueup", "127.0.0.1 " + name + " # trueup");
        for (String controlPlane : CONTROL_PLANES) {
            LabHost host = lab.host(controlPlane);
            assertThat(host.run("cat /etc/hosts")).contains(host.address() + " " + name);
            assertThat(lab.host("w1").run("echo 'show servers state ready' | socat - /run/trueup-balancer/admin.sock"))
                    .contains(controlPlane + " " + host.address());
        }
    }

    private static void assertEverythingUses(String endpoint) {
        lab.assertStandard();
        String server = "server: https://" + endpoint + "\n";
        assertThat(lab.kubectl("-n kube-system get configmap kubeadm-config -o yaml"))
                .contains("controlPlaneEndpoint: " + endpoint);
        assertThat(lab.kubectl("-n kube-public get configmap cluster-info -o jsonpath={.data.kubeconfig}"))
                .contains(server);
        assertThat(lab.host("w1").run("cat /etc/kubernetes/kubelet.conf")).contains(server);
        CONTROL_PLANES.forEach(name ->
                assertThat(lab.host(name).run("cat /etc/kubernetes/admin.conf")).contains(server));
        HaLab.STANDARD.forEach(name -> assertThat(
                        lab.host(name).run("cat /proc/$(pgrep -x kube-proxy)/root/var/lib/kube-proxy/kubeconfig.conf"))
                .contains(server));
    }

    /** The names in the certificate that cp1's API server presents. */
    private static String servedNames() {
        return lab.host("cp1")
                .run(
                        "openssl s_client -connect 127.0.0.1:6443 </dev/null 2>/dev/null | openssl x509 -noout -ext subjectAltName");
    }

    private static void offerOn(String device, int routerId) {
        setEndpoint(endpoint ->
                endpoint.put("virtualIp", VIP).put("interface", device).put("routerId", routerId));
        assertThat(lab.cluster().apply()).hasSize(3).allMatch(change -> change.endsWith("update the virtual IP"));
        assertThat(routerId()).isEqualTo(Integer.toString(routerId));
        assertThat(lab.host(awaitHolder(VIP))
                        .run("ip -o addr show to " + VIP + " | awk '{ print $2 }'")
                        .lines())
                .containsExactly(device);
    }

    private static String routerId() {
        return lab.host("cp2")
                .run("awk '$1 == \"virtual_router_id\" { print $2 }' /run/trueup-vip/vip.conf")
                .strip();
    }

    private static String awaitHolder(String address) {
        Await.until("one holder", Cluster.PATIENCE, () -> holders(address).size() == 1);
        return holders(address).getFirst();
    }

    private static List<String> holders(String address) {
        return CONTROL_PLANES.stream()
                .filter(name -> lab.host(name).isRunning()
                        && lab.host(name).run("ip -o addr show").contains(" " + address + "/"))
                .toList();
    }

    private static String operatorsServer() {
        Output output = lab.lab().trueup("kubeconfig", "-o", "json").run();
        assertThat(output.exitCode()).as(output.stderr()).isZero();
        return Cluster.json(output).at("/clusters/0/cluster/server").asString();
    }

    private static void assertOperatorGetsIn() {
        Lab machine = lab.lab().lab();
        Path file = machine.directory().resolve("operator.conf");
        lab.lab()
                .trueup("kubeconfig", "--force", "--write", file.toString())
                .run()
                .orFail("write the kubeconfig");
        List<String> words = List.of(
                machine.binary(machine.kubernetes(), "kubectl").toString(),
                "--kubeconfig=" + file,
                "--cache-dir=" + machine.directory().resolve("kubectl-cache"),
                "get",
                "nodes");
        assertThat(Program.of(machine.networkPrefix(), words)
                        .env(Map.of("NO_PROXY", "*", "no_proxy", "*"))
                        .run()
                        .orFail("use the kubeconfig"))
                .contains("w1");
    }

    private static void setEndpoint(Consumer<ObjectNode> fields) {
        lab.lab().editFile(file -> fields.accept(file.putObject("endpoint")));
    }

    /** One HAProxy on w1, under two names that every host knows. */
    private static void startUsersBalancer() {
        LabHost front = lab.host("w1");
        String servers = CONTROL_PLANES.stream()
                .map(name ->
                        "  server %s %s:6443\n".formatted(name, lab.host(name).address()))
                .collect(Collectors.joining());
        front.shell("""
                        cat >/run/users-balancer.cfg
                        systemctl stop users-balancer 2>/dev/null
                        systemd-run --quiet --collect --unit users-balancer --service-type notify haproxy -Ws -f /run/users-balancer.cfg""").input("""
                        global
                          maxconn 500
                        listen api
                          bind :8443
                          timeout connect 2s
                          timeout client 1h
                          timeout server 1h
                          timeout check 5s
                          option redispatch 1
                          option httpchk GET /readyz
                          default-server check check-ssl verify none inter 1s tcp-ut 5s
                        """ + servers).run().orFail("start the user's balancer");
        for (String name : List.of(FIRST, SECOND)) {
            HaLab.STANDARD.forEach(
                    host -> lab.host(host).run("echo " + front.address() + " " + name + " >>/etc/hosts"));
        }
    }

    /** The name stops resolving, for pods too. */
    private static void forget(String name) {
        HaLab.STANDARD.forEach(host -> lab.host(host).run("""
                for file in /etc/hosts /var/lib/kubelet/pods/*/etc-hosts; do
                  text=$(grep -vF %s "$file") && echo "$text" >"$file"
                done""".formatted(name)));
    }
}
