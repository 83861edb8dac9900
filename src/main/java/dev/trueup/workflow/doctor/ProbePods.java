package dev.trueup.workflow.doctor;

import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Resources;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The probe's objects, and the reading of what became of them. */
record ProbePods(ClusterSpec spec, String image, String run) {
    /** Its value is the run. Whatever bears it is removed before and after each probe. */
    static final String LABEL = "trueup-probe";

    static final String ROLE = "trueup-probe-role";
    static final String SERVER = "server";
    static final String CLIENT = "client";

    private static final int PORT = 8080;
    private static final int LIFE_SECONDS = 300;
    private static final int NOBODY = 65534;

    /** Keeps the work linear in the nodes, and a pod's answer within the 4 KiB of a termination message. */
    private static final int MOST_PEERS = 10;

    /** A server on each node, and a Service before them all. */
    List<ObjectNode> servers(List<String> nodes) {
        ObjectNode service = object("Service", LABEL + "-" + run, SERVER);
        service.withObject("/spec/selector").put(LABEL, run).put(ROLE, SERVER);
        service.withArray("/spec/ports").addObject().put("port", PORT);
        String serve = "echo probe >/tmp/index.html && exec httpd -f -p " + PORT + " -h /tmp";
        Stream<ObjectNode> pods =
                IntStream.range(0, nodes.size()).mapToObj(i -> pod(SERVER, i, nodes.get(i), serve, List.of()));
        return Stream.concat(Stream.of(service), pods).toList();
    }

    /** A client beside each server, given the servers' addresses by node. */
    List<ObjectNode> clients(SortedMap<String, String> servers, String service) {
        List<String> nodes = List.copyOf(servers.keySet());
        List<ObjectNode> pods = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            List<String> ways = new ArrayList<>();
            for (int step = 0; step < Math.min(nodes.size(), MOST_PEERS); step++) {
                String peer = nodes.get((i + step) % nodes.size());
                ways.addAll(List.of(Traffic.Kind.POD.name(), peer, url(Objects.requireNonNull(servers.get(peer)))));
            }
            ways.addAll(List.of(Traffic.Kind.SERVICE.name(), service, url(service)));
            if (!spec.dns().disabled()) {
                String name = "kubernetes.default.svc." + spec.network().domain();
                ways.addAll(
                        List.of(Traffic.Kind.DNS.name(), name, spec.network().apiServiceAddress()));
            }
            pods.add(pod(CLIENT, i, nodes.get(i), Resources.text(ProbePods.class, "probe-client.sh"), ways));
        }
        return pods;
    }

    /** The ways that a client pod reports; none if it did not get to its end. */
    static List<Traffic> traffic(JsonNode pod) {
        return pod.at("/status/containerStatuses/0/state/terminated/message")
                .asString("")
                .lines()
                .filter(line -> line.matches("(POD|SERVICE|DNS) \\S+ (works|fails) .*"))
                .map(line -> line.split(" ", 4))
                .map(words -> new Traffic(
                        Traffic.Kind.valueOf(words[0]),
                        node(pod),
                        words[1],
                        words[2].equals("works"),
                        words[3].strip()))
                .sorted(Comparator.comparing(Traffic::kind).thenComparing(Traffic::to))
                .toList();
    }

    /** Why a pod did not do its job, with the last warning among the events. */
    static ProbeResult.Mishap mishap(JsonNode pod, List<JsonNode> events) {
        JsonNode state = pod.at("/status/containerStatuses/0/state");
        String own = Stream.of(pod.path("status"), state.path("waiting"), state.path("terminated"))
                .flatMap(part -> Stream.of("phase", "reason", "message").map(part::path))
                .flatMap(word -> word.stringValueOpt().stream())
                .collect(Collectors.joining(": "));
        String warning = events.stream()
                .filter(event -> event.at("/involvedObject/name").equals(pod.at("/metadata/name")))
                .map(event -> "\n" + event.path("message").asString(""))
                .reduce("", (_, last) -> last);
        return new ProbeResult.Mishap(Target.host(node(pod)), own + warning);
    }

    static String node(JsonNode pod) {
        return pod.at("/spec/nodeName").asString("");
    }

    private static String url(String address) {
        return "http://" + Names.inUrl(address) + ":" + PORT + "/";
    }

    private ObjectNode pod(String role, int number, String node, String script, List<String> arguments) {
        ObjectNode pod = object("Pod", String.join("-", LABEL, run, role, Integer.toString(number)), role);
        ObjectNode settings = pod.putObject("spec")
                .put("nodeName", node)
                .put("restartPolicy", "Never")
                .put("activeDeadlineSeconds", LIFE_SECONDS)
                .put("terminationGracePeriodSeconds", 0)
                .put("automountServiceAccountToken", false)
                .put("enableServiceLinks", false);
        settings.putArray("tolerations").addObject().put("operator", "Exists");
        ObjectNode container = settings.putArray("containers")
                .addObject()
                .put("name", role)
                .put("image", image)
                .put("imagePullPolicy", "IfNotPresent")
                .put("terminationMessagePolicy", "FallbackToLogsOnError");
        ArrayNode command =
                container.putArray("command").add("sh").add("-c").add(script).add(role);
        arguments.forEach(command::add);
        ObjectNode security = container
                .putObject("securityContext")
                .put("runAsNonRoot", true)
                .put("runAsUser", NOBODY)
                .put("allowPrivilegeEscalation", false);
        security.withArray("/capabilities/drop").add("ALL");
        security.putObject("seccompProfile").put("type", "RuntimeDefault");
        return pod;
    }

    private ObjectNode object(String kind, String name, String role) {
        ObjectNode object = Yaml.object().put("apiVersion", "v1").put("kind", kind);
        object.putObject("metadata")
                .put("name", name)
                .putObject("labels")
                .put(LABEL, run)
                .put(ROLE, role);
        return object;
    }
}
