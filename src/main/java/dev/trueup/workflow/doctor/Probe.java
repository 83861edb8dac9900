package dev.trueup.workflow.doctor;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Facts;
import dev.trueup.facts.NodeFact;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tries the pods' traffic with short-lived pods: first servers, then clients. A client answers in its termination
 * message, so the probe needs no way from the API server to a kubelet.
 */
final class Probe {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration ANSWER = Duration.ofSeconds(60);

    private final Situation situation;
    private final Shell shell;
    private final ProbePods pods;
    private final List<Traffic> traffic = new ArrayList<>();
    private final List<ProbeResult.Mishap> mishaps = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

    private Probe(Situation situation, Fleet fleet, String image) {
        this.situation = situation;
        this.shell = fleet.shell(situation.controlPlane().name());
        this.pods = new ProbePods(
                situation.spec(), image, UUID.randomUUID().toString().substring(0, 8));
    }

    static ProbeResult run(ClusterSpec spec, Facts facts, Fleet fleet, String image) {
        return Situation.of(spec, facts)
                .flatMap(situation -> facts.api().known().map(api -> new Probe(situation, fleet, image).run(api)))
                .orElse(new ProbeResult(List.of(), List.of(), List.of("the pods' traffic: the API cannot be asked")));
    }

    private ProbeResult run(ApiFacts api) {
        List<String> nodes = new ArrayList<>();
        for (NodeFact node : api.nodes().values()) {
            if (node.ready()) {
                nodes.add(node.name());
            } else {
                skipped.add("the pods' traffic on " + node.name() + ": its Node is not Ready");
            }
        }
        if (situation.spec().dns().disabled()) {
            skipped.add("DNS lookups: the cluster file turns DNS off");
        }
        if (!nodes.isEmpty()) {
            try {
                tryWithKeeper(nodes);
            } catch (Failure | RemoteException e) {
                mishaps.add(new ProbeResult.Mishap(Target.CLUSTER, String.valueOf(e.getMessage())));
            }
        }
        return new ProbeResult(traffic, mishaps, skipped);
    }

    /** The keeper removes the pods when its input ends, which it also does when trueup is killed. */
    private void tryWithKeeper(List<String> nodes) {
        try (Shell.Session keeper =
                shell.open(Scripts.api(Probe.class, "probe-keeper", situation).with("label", ProbePods.LABEL))) {
            expect(keeper, "ready");
            try {
                tryWays(nodes);
            } catch (Failure e) {
                mishaps.add(new ProbeResult.Mishap(Target.CLUSTER, String.valueOf(e.getMessage())));
            }
            keeper.writeLine("done");
            expect(keeper, "removed");
        }
    }

    private static void expect(Shell.Session keeper, String word) {
        String answer = keeper.readLine(ANSWER).orElse("the probe's pods could not be removed in time");
        if (!answer.equals(word)) {
            throw new Failure(answer);
        }
    }

    private void tryWays(List<String> nodes) {
        Map<String, List<JsonNode>> started = launch(pods.servers(nodes), ProbePods.SERVER, "Pending");
        SortedMap<String, String> servers = new TreeMap<>();
        for (JsonNode pod : started.getOrDefault("Pod", List.of())) {
            String address = pod.at("/status/podIP").asString("");
            if (pod.at("/status/phase").asString("").equals("Running") && !address.isEmpty()) {
                servers.put(ProbePods.node(pod), address);
            } else {
                mishaps.add(ProbePods.mishap(pod, started.getOrDefault("Event", List.of())));
            }
        }
        if (servers.isEmpty()) {
            return;
        }
        String service = started.getOrDefault("Service", List.of()).stream()
                .map(found -> found.at("/spec/clusterIP").asString(""))
                .findFirst()
                .orElseThrow(() -> new Failure("something deleted the probe's Service"));
        Map<String, List<JsonNode>> ended = launch(pods.clients(servers, service), ProbePods.CLIENT, "Pending|Running");
        for (JsonNode pod : ended.getOrDefault("Pod", List.of())) {
            List<Traffic> ways = ProbePods.traffic(pod);
            traffic.addAll(ways);
            if (ways.isEmpty()) {
                mishaps.add(ProbePods.mishap(pod, ended.getOrDefault("Event", List.of())));
            }
        }
    }

    /** Creates objects, waits while their pods are in one of some phases, and returns them and all warnings by kind. */
    private Map<String, List<JsonNode>> launch(List<ObjectNode> objects, String role, String busyPhases) {
        ObjectNode list = Yaml.object().put("apiVersion", "v1").put("kind", "List");
        list.putArray("items").addAll(objects);
        Script script = Scripts.api(Probe.class, "probe-launch", situation)
                .with("objects", list.toString())
                .with("selector", ProbePods.LABEL + "=" + pods.run() + "," + ProbePods.ROLE + "=" + role)
                .with("busy_phases", busyPhases)
                .with("patience", Long.toString(PATIENCE.toSeconds()))
                .withSecretOutput();
        Result result = Failure.unlessSucceeded(script, shell.read(script, PATIENCE.plus(ANSWER)));
        List<JsonNode> found =
                JsonMapper.shared().readerFor(JsonNode.class).<JsonNode>readValues(result.stdout()).readAll().stream()
                        .flatMap(answer -> answer.path("items").valueStream())
                        .toList();
        Map<String, List<JsonNode>> byKind = found.stream()
                .collect(Collectors.groupingBy(object -> object.path("kind").asString("")));
        if (found.size() - byKind.getOrDefault("Event", List.of()).size() < objects.size()) {
            throw new Failure("something deleted the probe's objects");
        }
        return byKind;
    }
}
