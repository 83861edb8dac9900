package dev.trueup.it.support;

import dev.trueup.lab.Await;
import dev.trueup.lab.Concurrently;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.release.Release;
import dev.trueup.remote.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.text.StringSubstitutor;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The shortest install with kubeadm alone: no SSH and no checks. It makes clusters that trueup did not, and is the
 * floor that trueup's install time is compared with. The hosts need Debian's containerd.
 */
public final class PlainKubeadm {
    private static final String PREFLIGHT = " --ignore-preflight-errors=SystemVerification";

    private final TestLab test;
    private final LabHost controlPlane;
    private final List<LabHost> workers;

    /** The lab's first node is the control plane. */
    public PlainKubeadm(TestLab test) {
        this.test = test;
        List<LabHost> nodes = test.nodes();
        controlPlane = nodes.getFirst();
        workers = nodes.subList(1, nodes.size());
    }

    /** From bare hosts until DNS is ready. */
    public void install() {
        prepare(test.nodes());
        init();
        join(workers);
        connectPods();
        test.kubectl("wait", "nodes", "--all", "--for=condition=Ready", "--timeout=5m");
        test.kubectl("rollout", "status", "--namespace=kube-system", "deployment/coredns", "--timeout=5m");
    }

    /** Binaries, containerd and the kubelet's unit. */
    public void prepare(List<LabHost> hosts) {
        KubernetesVersion version = test.lab().kubernetes();
        String pause = Lab.REGISTRY + "/pause:" + Release.of(version).pauseTag();
        Concurrently.forEach(hosts, host -> {
            List.of("kubeadm", "kubelet", "kubectl").forEach(program -> copy(host, version, program));
            host.run(resource("plain-prepare.sh", Map.of("registry", Lab.REGISTRY, "pause", pause)));
        });
    }

    /** {@code kubeadm init} on the prepared control plane, without the given phases. */
    public void init(String... skippedPhases) {
        Map<String, Object> values = Map.of(
                "version", test.lab().kubernetes().tag(),
                "name", controlPlane.name(),
                "address", controlPlane.address(),
                "registry", Lab.REGISTRY,
                "etcdTag", Lab.ETCD_TAG);
        String skip = skippedPhases.length == 0 ? "" : " --skip-phases=" + String.join(",", skippedPhases);
        controlPlane
                .shell("cat >/root/init.yaml && kubeadm init --config=/root/init.yaml" + PREFLIGHT + skip)
                .input(resource("plain-init.yaml", values))
                .run()
                .orFail("run kubeadm init");
    }

    /** Joins prepared hosts as workers. */
    public void join(List<LabHost> hosts) {
        String command =
                controlPlane.run("kubeadm token create --print-join-command").strip();
        Concurrently.forEach(hosts, host -> host.run(command + PREFLIGHT + " --node-name=" + host.name()));
    }

    /** A bridge on every joined node, and routes between them that last until a reboot. */
    public void connectPods() {
        test.kubectl("wait", "nodes", "--all", "--for=jsonpath={.spec.podCIDR}", "--timeout=5m");
        Map<String, String> ranges = new HashMap<>();
        for (JsonNode node : JsonMapper.shared()
                .readTree(test.kubectl("get", "nodes", "--output=json"))
                .path("items")) {
            ranges.put(
                    node.at("/metadata/name").asString(),
                    node.at("/spec/podCIDR").asString());
        }
        Concurrently.forEach(ranges.keySet(), name -> {
            String routes = ranges.keySet().stream()
                    .filter(other -> !other.equals(name))
                    .map(other -> " && ip route replace " + ranges.get(other) + " via "
                            + test.host(other).address())
                    .collect(Collectors.joining());
            test.host(name)
                    .shell("install -D -m 644 /dev/stdin /etc/cni/net.d/10-plain.conflist" + routes)
                    .input(resource("plain-cni.json", Map.of("range", ranges.get(name))))
                    .run()
                    .orFail("connect the pods of " + name);
        });
    }

    /** The procedure of Kubernetes' "Upgrading kubeadm clusters", one host after the other, until all is ready again. */
    public void upgrade(KubernetesVersion version) {
        for (LabHost host : test.nodes()) {
            copy(host, version, "kubeadm");
            host.run((host.name().equals(controlPlane.name())
                            ? "kubeadm upgrade apply --yes " + version.tag()
                            : "kubeadm upgrade node")
                    + PREFLIGHT);
            untilItWorks("drain", host.name(), "--ignore-daemonsets");
            copy(host, version, "kubelet");
            host.run("systemctl daemon-reload; systemctl restart kubelet");
            Await.until(
                    host.name() + " to be Ready with " + version,
                    Cluster.PATIENCE,
                    () -> test.lab()
                            .kubectl(List.of("get", "node", host.name(), "--no-headers"))
                            .run()
                            .stdout()
                            .matches("\\S+ +Ready.* " + version.tag() + "\n"));
            untilItWorks("uncordon", host.name());
        }
        for (String addon : List.of("daemonset/kube-proxy", "deployment/coredns")) {
            untilItWorks("rollout", "status", "--namespace=kube-system", addon, "--timeout=5m");
        }
    }

    /** The only API server may be starting again, and then refuses requests for a moment. */
    private void untilItWorks(String... kubectl) {
        Await.until(
                "kubectl " + String.join(" ", kubectl),
                Cluster.PATIENCE,
                () -> test.lab().kubectl(List.of(kubectl)).run().succeeded());
    }

    private void copy(LabHost host, KubernetesVersion version, String program) {
        host.shell("install /dev/stdin /usr/local/bin/" + program)
                .input(test.lab().binary(version, program))
                .run()
                .orFail("copy " + program);
    }

    private static String resource(String name, Map<String, ?> values) {
        return StringSubstitutor.replace(Resources.text(PlainKubeadm.class, name), values, "@", "@");
    }
}
