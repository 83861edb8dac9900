package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.lab.Await;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** trueup's commands on a lab, and readings of the cluster that do not go through trueup. */
public record Cluster(TestLab lab) {
    public static final Duration PATIENCE = Duration.ofMinutes(4);

    /** Applies, expects success, and returns the changes that were made as "target: title". */
    public List<String> apply(String... flags) {
        Output output = tryApply(flags);
        assertThat(output.exitCode())
                .as("%s%n%s", output.stdout(), output.stderr())
                .isZero();
        return titles(json(output).path("applied"));
    }

    public Output tryApply(String... flags) {
        return lab.trueup(Stream.concat(Stream.of("apply", "--yes", "-o", "json"), Stream.of(flags))
                        .toArray(String[]::new))
                .run();
    }

    /** Applies, expects a refusal that changes no file on any running host, and returns its reasons. */
    public String refusal() {
        Map<String, String> before = hostFiles();
        Output output = tryApply();
        JsonNode result = json(output);
        assertThat(result.path("result").asString()).as(output.stdout()).isEqualTo("refused");
        assertThat(output.exitCode()).isEqualTo(1);
        assertThat(hostFiles()).isEqualTo(before);
        return result.path("errors").valueStream().map(JsonNode::asString).collect(Collectors.joining("\n"));
    }

    public Output plan() {
        return lab.trueup("plan", "--detailed-exitcode").run();
    }

    /** The plan is empty, and Kubernetes itself says that every node is Ready and no token is left. */
    public void assertSettled() {
        Output plan = plan();
        assertThat(plan.exitCode()).as(plan.stdout()).isZero();
        String ready =
                "{range .items[*]}{.metadata.name}={.status.conditions[?(@.type==\"Ready\")].status}{\"\\n\"}{end}";
        assertThat(lab.kubectl("get", "nodes", "-o", "jsonpath=" + ready).lines())
                .containsExactlyInAnyOrderElementsOf(
                        lab.nodes().stream().map(host -> host.name() + "=True").toList());
        assertThat(system("get", "secrets", "-o", "name")).doesNotContain("bootstrap-token");
    }

    /** kubectl in kube-system. */
    public String system(String... arguments) {
        return lab.kubectl(Stream.concat(Stream.of("-n", "kube-system"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** The cluster's CA; empty text before there is one. */
    public String ca() {
        return lab.nodes().getFirst().exec("cat /etc/kubernetes/pki/ca.crt").stdout();
    }

    /** The containers of the default namespace, checked to be really running. */
    public Set<String> workloadContainers() {
        // A pod can answer before its kubelet has reported the container.
        Await.until("the containers' IDs", PATIENCE, () -> !reportedContainers().contains(""));
        Set<String> ids = reportedContainers();
        assertThat(lab.containerIds().values().stream().flatMap(Set::stream)).containsAll(ids);
        assertThat(ids).isNotEmpty();
        return ids;
    }

    private Set<String> reportedContainers() {
        return lab.kubectl(
                        "get",
                        "pods",
                        "-o",
                        "jsonpath={range .items[*]}{.status.containerStatuses[*].containerID}{\"\\n\"}{end}")
                .lines()
                .map(id -> id.replace("containerd://", ""))
                .collect(Collectors.toSet());
    }

    /** Name, size, age and mode of every file where trueup or kubeadm write, by host. */
    public Map<String, String> hostFiles() {
        return onEachHost("""
                find /etc /opt /root /usr/local /var/lib/trueup -xdev -printf '%p %s %T@ %m\\n' 2>/dev/null | sort
                find /var/lib/kubelet -maxdepth 1 \\( -name '*.yaml' -o -name '*.env' \\) -printf '%p %T@\\n' 2>/dev/null | sort
                ls -d /var/lib/etcd /run/trueup-* 2>/dev/null || true""");
    }

    /** What a running kubelet says that its configuration is. */
    public JsonNode kubeletConfig(String node) {
        return JsonMapper.shared()
                .readTree(lab.kubectl("get", "--raw", "/api/v1/nodes/" + node + "/proxy/configz"))
                .path("kubeletconfig");
    }

    public Map<String, String> servicePids() {
        return onEachHost("systemctl show -p MainPID kubelet containerd");
    }

    /** The version of every object that changes only when somebody writes it. */
    public String objectVersions() {
        String kinds =
                "configmaps,secrets,services,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings";
        String columns = "custom-columns=KIND:.kind,NAME:.metadata.name,V:.metadata.";
        return lab.kubectl("get", kinds, "-A", "-o", columns + "resourceVersion")
                + lab.kubectl("get", "daemonsets,deployments", "-A", "-o", columns + "generation")
                + lab.kubectl("get", "nodes", "-o", columns + "labels,A:.metadata.annotations,S:.spec");
    }

    public void awaitEmptyPlan() {
        Await.until("an empty plan", PATIENCE, () -> plan().exitCode() == 0, () -> plan().stdout());
    }

    /** Runs something with an edited file, and then puts the file back. */
    public void withFile(Consumer<ObjectNode> edit, Runnable body) throws IOException {
        String original = Files.readString(lab.file());
        lab.editFile(edit);
        try {
            body.run();
        } finally {
            lab.writeFile(original);
        }
    }

    /** Every run log so far. */
    public String logs() {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.list(lab.home().resolve(".local/state/trueup/logs"))) {
            for (Path file : files.toList()) {
                all.append(Files.readString(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return all.toString();
    }

    public static JsonNode json(Output output) {
        return JsonMapper.shared().readTree(output.stdout());
    }

    public static List<String> titles(JsonNode changes) {
        return changes.valueStream()
                .map(change -> change.path("target").asString() + ": "
                        + change.path("title").asString())
                .toList();
    }

    private Map<String, String> onEachHost(String script) {
        Map<String, String> output = new TreeMap<>();
        lab.nodes().stream().filter(LabHost::isRunning).forEach(host -> output.put(host.name(), host.run(script)));
        return output;
    }
}
