package dev.trueup.workflow.recovery;

import dev.trueup.engine.Change;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Programs;
import dev.trueup.parts.RebuildIntent;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Secret;
import dev.trueup.workflow.Locked;
import dev.trueup.workflow.Operator;
import dev.trueup.workflow.Outcome;
import dev.trueup.workflow.backup.Archive;
import dev.trueup.workflow.backup.DataSettings;
import dev.trueup.workflow.backup.SharedFiles;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts a cluster back to a backup, on the same hosts or on blank ones. One member gets the data, and the ordinary apply
 * does the rest.
 *
 * @param dead the hosts that the operator vouches will stay off
 */
public record Restore(ClusterSpec spec, Archive archive, Set<String> dead) {
    /** The kind for --allow. */
    public static final String CONSENT = "restore";

    private static final Set<String> PARTS_FOR_TOOLS = Set.of("host", "programs", "containerd");
    private static final Duration UPLOAD_DEADLINE = Duration.ofHours(2);
    private static final long BUMP_WITHOUT_CLOCK = 1_000_000_000;
    private static final long REVISIONS_PER_MILLISECOND = 1000;

    public Outcome run(Locked locked, Set<String> allowed, Operator operator) {
        Function<Host, Step> preparation = host -> _ -> {
            Outcome outcome =
                    locked.prepare(new Scope(Set.of(host.target()), PARTS_FOR_TOOLS), allowed, Sequel.APPROVED);
            if (outcome.ending() != Outcome.Ending.DONE) {
                throw new Failure(String.join("\n", outcome.errors()));
            }
        };
        return Sequel.run(locked, plan(locked.observe(), preparation, Instant.now()), dead, allowed, operator);
    }

    Plan plan(Facts facts, Function<Host, Step> preparation, Instant now) {
        Findings findings = new Findings();
        Obstacles.situation(spec, facts, dead, findings).ifPresent(situation -> {
            refuseMisfit(situation, findings);
            Obstacles.requireNamed(
                    Stream.concat(
                            Obstacles.membersOutOfReach(situation),
                            situation.silentKeepers().stream().map(HostSpec::name)),
                    dead,
                    findings);
            plan(situation, preparation, now, findings);
        });
        return findings.toPlan(Map.of());
    }

    private void refuseMisfit(Situation situation, Findings findings) {
        if (!archive.manifest().cluster().equals(spec.name())) {
            findings.refuse(
                    Target.CLUSTER,
                    "the backup is of another cluster, named "
                            + archive.manifest().cluster());
            return;
        }
        DataSettings.conflicts(spec, archive.manifest()).forEach(conflict -> findings.refuse(Target.CLUSTER, conflict));
        archive.files().keySet().stream()
                .filter(path -> !SharedFiles.allowedBy(spec).contains(path))
                .forEach(path -> findings.refuse(
                        Target.CLUSTER,
                        "the backup holds " + path + ", which the file does not"
                                + " name as apiServer.args.encryption-provider-config"));
        Optional<X509Certificate> authority = archive.authority();
        if (authority.isEmpty() || !archive.files().keySet().containsAll(SharedFiles.ETCD)) {
            findings.refuse(
                    Target.CLUSTER, "the backup lacks the cluster's CA or etcd's, as that of an external etcd does");
            return;
        }
        for (Host host : situation.hosts()) {
            if (Membership.authority(host.facts())
                    .filter(own -> !Certificates.sameAuthority(own, authority.get()))
                    .isPresent()) {
                findings.refuse(
                        host.target(),
                        "has another CA than the backup, which is therefore of another cluster; if"
                                + " the backup is the right one, run trueup reset --limit " + host.name());
            }
        }
    }

    private void plan(Situation situation, Function<Host, Step> preparation, Instant now, Findings findings) {
        Host founder = Collections.min(
                Etcd.hosts(situation),
                Comparator.comparing((Host host) -> !hasTools(host)).thenComparing(Host::name));
        var rebuild = new Rebuild(situation, findings);
        if (!hasTools(founder)) {
            rebuild.then(Change.on(founder.target(), "install the programs")
                    .because("etcd's image is needed to unpack the snapshot")
                    .then(preparation.apply(founder)));
        }
        Script unpack = rebuild.withTools("unpack-snapshot", founder, "")
                .with("peer_url", EtcdMember.peerUrl(founder.address()))
                .with("cluster_id", "restored-" + now.toEpochMilli())
                .with("bump", Long.toString(bump(archive.manifest().revision(), now)));
        rebuild.then(Change.on(founder.target(), "unpack the snapshot")
                .because("the backup is of " + archive.manifest().created()
                        + "; whatever was written since will be lost")
                .then(upload(founder))
                .then(RunScript.on(founder.name(), unpack).within(Rebuild.DATA_DEADLINE)));
        rebuild.then(rebuild.stop(RebuildIntent.RESTORE));
        rebuild.then(Change.on(Target.CLUSTER, "put the keys in place")
                .because("the data need the backup's CAs and keys; those that differ are set aside")
                .then(rebuild.everywhere(this::files)));
        rebuild.then(rebuild.replaceData(() -> founder));
        rebuild.deferStart();
    }

    /**
     * Watchers resync only if the revision passes all that they have seen. Tying it to the clock makes that so even
     * after an earlier restore, of which no trace may be left; so it goes past the clock only if that is behind.
     */
    static long bump(long revision, Instant now) {
        long toClock = now.toEpochMilli() * REVISIONS_PER_MILLISECOND - revision;
        return toClock > 0 ? toClock : BUMP_WITHOUT_CLOCK;
    }

    /** Where etcd has never been, containerd may run and still lack its registries or its proxy. */
    private boolean hasTools(Host host) {
        return Etcd.holdsData(host.facts())
                && host.facts().unit("containerd").active()
                && Programs.isCurrent(spec, host, "kubeadm");
    }

    private Step upload(Host founder) {
        Script script = Script.of(Restore.class, "receive-snapshot")
                .using(Rebuild.staging())
                .with("size", Long.toString(archive.snapshotSize()))
                .with("sha256", archive.snapshotSha256());
        return context -> Failure.unlessSucceeded(
                script, context.shell(founder.name()).feed(script, archive::openSnapshot, UPLOAD_DEADLINE));
    }

    private Script files(Host host) {
        String lines = archive.files().entrySet().stream()
                .filter(file -> host.isControlPlane() || SharedFiles.ETCD.contains(file.getKey()))
                .map(file -> file.getValue().reveal() + " " + file.getKey())
                .collect(Collectors.joining("\n"));
        return Scripts.owning(Script.of(Restore.class, "put-files").using(Script.of(Restore.class, "set-aside")))
                .with("files", new Secret(lines))
                .with(
                        "stale_keys",
                        archive.files().containsKey(ApiServerFiles.ENCRYPTION) ? "" : ApiServerFiles.ENCRYPTION);
    }
}
