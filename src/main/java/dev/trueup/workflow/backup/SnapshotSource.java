package dev.trueup.workflow.backup;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.EtcdStatus;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Script;
import dev.trueup.spec.EtcdSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * A member of etcd, and the way to ask it.
 *
 * @param host the one that asks
 * @param clientFiles the CA, the certificate and the key
 */
record SnapshotSource(String name, String host, String url, List<String> clientFiles) {
    private static final Duration STATUS_DEADLINE = Duration.ofSeconds(30);
    private static final Duration SNAPSHOT_DEADLINE = Duration.ofHours(2);

    /** A source that has answered, and what it said of itself. */
    record Answer(SnapshotSource source, long revision, String version) {}

    /** The best one that answers now, which may be long after the observation. */
    static Answer find(Situation situation, Fleet fleet) {
        List<String> complaints = new ArrayList<>();
        for (SnapshotSource source : candidates(situation)) {
            try {
                return source.askStatus(fleet);
            } catch (Failure | RemoteException e) {
                complaints.add("\n" + source.name + ": " + e.getMessage());
            }
        }
        throw new Failure("no member of etcd can give a snapshot; see trueup doctor" + String.join("", complaints));
    }

    private static List<SnapshotSource> candidates(Situation situation) {
        Optional<EtcdSpec.External> external = situation.spec().etcd().external();
        if (external.isPresent()) {
            return external.get().endpoints().stream()
                    .map(url -> new SnapshotSource(
                            url,
                            situation.controlPlane().name(),
                            url,
                            external.get().files()))
                    .toList();
        }
        Etcd etcd = Etcd.of(situation);
        List<String> client = List.of(
                Layout.certificate("etcd/ca"),
                Layout.certificate("etcd/healthcheck-client"),
                Layout.key("etcd/healthcheck-client"));
        return situation.hosts().stream()
                .filter(host ->
                        etcd.at(host).filter(member -> !member.learner()).isPresent())
                .flatMap(host -> EtcdStatus.of(host.facts()).map(status -> Map.entry(host, status)).stream())
                .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(EtcdStatus::raftTerm)
                        .thenComparing(EtcdStatus::leads)
                        .thenComparingLong(EtcdStatus::raftIndex)
                        .reversed()))
                .map(Map.Entry::getKey)
                .map(host -> new SnapshotSource(host.name(), host.name(), EtcdMember.clientUrl(host.address()), client))
                .toList();
    }

    private Answer askStatus(Fleet fleet) {
        Script script = script("status", 10);
        JsonNode status =
                Yaml.read(Failure.unlessSucceeded(script, fleet.shell(host).read(script, STATUS_DEADLINE))
                        .stdout());
        if (!status.at("/header/revision").isValueNode()) {
            throw new Failure("its JSON gateway gives no status");
        }
        return new Answer(
                this,
                status.at("/header/revision").asLong(0),
                status.path("version").asString(""));
    }

    void stream(Fleet fleet, Consumer<String> lines) {
        Script script = script("snapshot", 120).withSecretOutput();
        Failure.unlessSucceeded(script, fleet.shell(host).stream(script, lines, SNAPSHOT_DEADLINE));
    }

    private Script script(String request, int secondsOfSilence) {
        return Script.of(SnapshotSource.class, "ask-etcd")
                .with("request", request)
                .with("silence", Integer.toString(secondsOfSilence))
                .with("endpoint", url)
                .with("ca_file", clientFiles.get(0))
                .with("cert_file", clientFiles.get(1))
                .with("key_file", clientFiles.get(2));
    }
}
