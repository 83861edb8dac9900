package dev.trueup.workflow.backup;

import dev.trueup.engine.Events;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Membership;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Takes backups. Its callers hold the cluster's lock, so that the keys cannot change between them and the snapshot. */
public final class Archiver implements Backups {
    private final Fleet fleet;
    private final Path stateFolder;
    private final Events events;
    private Optional<Taken> automatic = Optional.empty();

    /**
     * An archive that has been written.
     *
     * @param member the one that gave the snapshot
     */
    public record Taken(Path file, long size, boolean encrypted, long revision, String member) {}

    /** Backups go under trueup's state folder unless the file names a place. */
    public Archiver(Fleet fleet, Path stateFolder, Events events) {
        this.fleet = fleet;
        this.stateFolder = stateFolder;
        this.events = events;
    }

    /** Into the given file, or else under a new name into the cluster's folder. */
    public Taken take(ClusterSpec spec, Facts facts, Optional<Path> file) {
        Situation situation = Situation.of(spec, facts)
                .orElseThrow(() -> new Failure("no control plane can be asked"
                        + facts.silent().entrySet().stream()
                                .map(silent -> "\n" + silent.getKey() + ": "
                                        + silent.getValue().reason())
                                .sorted()
                                .collect(Collectors.joining())));
        return write(situation, file.orElseGet(() -> newFile(situation, false)));
    }

    /** The backup that this run took by itself. */
    public synchronized Optional<Taken> automatic() {
        return automatic;
    }

    @Override
    public Step before(Situation situation) {
        return new Step() {
            @Override
            public void check(Fleet unused) {
                Draft.checkPlace(newFile(situation, true));
            }

            @Override
            public void run(StepContext context) {
                takeOnce(situation);
            }
        };
    }

    private synchronized void takeOnce(Situation situation) {
        if (automatic.isPresent()) {
            return;
        }
        Taken taken = write(situation, newFile(situation, true));
        automatic = Optional.of(taken);
        try {
            folder(situation).prune(situation.spec().backup().keep(), taken.file());
        } catch (IOException e) {
            events.activity("older backups were not deleted: " + e.getMessage());
        }
    }

    private Taken write(Situation situation, Path file) {
        ClusterSpec spec = situation.spec();
        Host controlPlane = situation.controlPlane();
        String prefix = folder(situation).prefix();
        Draft.checkPlace(file);
        Map<String, Secret> files = SharedFiles.read(fleet.shell(controlPlane.name()), spec, controlPlane);
        SnapshotSource.Answer etcd = SnapshotSource.find(situation, fleet);
        var manifest = new Manifest(
                spec.name(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                etcd.revision(),
                DataSettings.running(controlPlane.facts(), etcd.version()));
        List<String> recipients = spec.backup().recipients();
        events.activity("saving the snapshot of " + etcd.source().name() + " in " + file);
        try (var draft = new Draft(file, prefix)) {
            var writer = new ArchiveWriter(draft.out(), recipients, manifest, files);
            etcd.source().stream(fleet, line -> {
                try {
                    writer.addSnapshotLine(line);
                } catch (IOException e) {
                    throw unwritten(file, e);
                }
            });
            writer.finish();
            return new Taken(
                    file,
                    draft.keep(),
                    !recipients.isEmpty(),
                    etcd.revision(),
                    etcd.source().name());
        } catch (IOException e) {
            throw unwritten(file, e);
        }
    }

    private static Failure unwritten(Path file, IOException cause) {
        return new Failure("the backup " + file + " was not written: " + cause.getMessage());
    }

    private Path newFile(Situation situation, boolean isAutomatic) {
        boolean encrypted = !situation.spec().backup().recipients().isEmpty();
        return folder(situation).file(Instant.now(), isAutomatic, encrypted);
    }

    private BackupFolder folder(Situation situation) {
        Host host = situation.controlPlane();
        Membership.otherCluster(situation.spec(), host.facts()).ifPresent(other -> {
            throw new Failure(host.name() + " belongs to another cluster, named " + other);
        });
        X509Certificate authority = Membership.authority(host.facts())
                .orElseThrow(() -> new Failure("there is no cluster to back up: " + host.name() + " has no CA"));
        return BackupFolder.of(situation.spec(), stateFolder, authority);
    }
}
