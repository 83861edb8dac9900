package dev.trueup.workflow.doctor;

import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Events;
import dev.trueup.engine.Host;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.Part;
import dev.trueup.facts.Facts;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Leg;
import dev.trueup.workflow.Parts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Explains what is wrong with a cluster. It takes no lock, and changes nothing but for the probe's own pods. */
public final class Doctor {
    private static final Duration VITALS_DEADLINE = Duration.ofSeconds(45);

    private final ClusterSpec spec;
    private final Fleet fleet;
    private final Events events;
    private final List<Part> parts;

    /** The diagnosis, and the report if it was asked for. */
    public record Visit(Diagnosis diagnosis, Optional<Report> report) {}

    public Doctor(ClusterSpec spec, Fleet fleet, ArtifactStore artifacts, Events events) {
        this.spec = spec;
        this.fleet = fleet;
        this.events = events;
        this.parts = Parts.all(artifacts);
    }

    /** Kubernetes' own busybox, which a mirror of the official registry has too. */
    public static String defaultProbeImage(ClusterSpec spec) {
        return spec.artifacts().imageRepository() + "/e2e-test-images/busybox:1.36.1-1";
    }

    /** Examines the cluster, and with a probe image also tries the pods' traffic. */
    public Visit visit(Optional<String> probeImage, boolean withReport) {
        events.activity("observing the hosts and the API");
        Leg.Seen running = Leg.of(spec, fleet, parts).observeAsItRuns();
        Facts facts = running.facts();
        events.activity("checking disks, ports and etcd");
        Map<String, Vitals> vitals = vitals(Examination.members(spec, facts));
        Optional<ProbeResult> probe = probeImage.map(image -> {
            events.activity("trying the pods' traffic");
            return Probe.run(spec, facts, fleet, image);
        });
        Examination seen = new Examination(spec, facts, running.plan(), vitals, probe);
        Casebook casebook = Checks.run(seen);
        Diagnosis diagnosis = new Diagnosis(
                spec.name(),
                casebook.faults(quote -> Logs.read(fleet, quote.host(), quote.script())),
                probe.map(ProbeResult::traffic).orElse(List.of()),
                casebook.unchecked());
        return new Visit(diagnosis, withReport ? Optional.of(report(seen)) : Optional.empty());
    }

    private Map<String, Vitals> vitals(List<Host> members) {
        Map<String, Vitals> vitals = new ConcurrentHashMap<>();
        Parallel.map(members, host -> {
            Optional<Vitals> given = vitals(host, members);
            given.ifPresent(found -> vitals.put(host.name(), found));
            return given;
        });
        return vitals;
    }

    private Optional<Vitals> vitals(Host host, List<Host> members) {
        try {
            Result result = fleet.shell(host.name()).read(Vitals.script(spec, host, members), VITALS_DEADLINE);
            return result.succeeded() ? Optional.of(Vitals.parse(result.stdout())) : Optional.empty();
        } catch (RemoteException e) {
            // AccessCheck reports the gap.
            return Optional.empty();
        }
    }

    private Report report(Examination seen) {
        events.activity("collecting the logs");
        Script script = Script.of(Doctor.class, "collect-logs");
        return new Report(
                seen,
                Parallel.map(seen.facts().hosts().keySet(), host -> Map.entry(host, Logs.read(fleet, host, script)))
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
