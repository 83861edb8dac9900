package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.parts.StaticPod;
import java.util.List;

/** etcd's alarms, and a database that nears its quota. */
final class EtcdCheck implements Check {
    private static final String NAME = "etcd";
    private static final int NEAR_PERCENT = 80;
    private static final long MIB = 1 << 20;
    private static final String MAKE_ROOM = "Run trueup etcd defrag. If most of the database is in use, first delete"
            + " objects that are not needed, or raise etcd.args.quota-backend-bytes and run trueup apply.";

    @Override
    public void examine(Examination seen, Casebook casebook) {
        seen.members().stream()
                .filter(host -> seen.hasPod(host.spec(), StaticPod.ETCD))
                .forEach(host -> examine(host, seen.vitals(host), casebook));
    }

    private static void examine(Host host, Vitals vitals, Casebook casebook) {
        String health = vitals.etcdHealth().orElse("");
        long size = vitals.etcdMetric("etcd_mvcc_db_total_size_in_bytes").orElse(0L);
        long inUse =
                vitals.etcdMetric("etcd_mvcc_db_total_size_in_use_in_bytes").orElse(size);
        long quota = vitals.etcdMetric("etcd_server_quota_backend_bytes").orElse(0L);
        String usage = "the database takes %d MiB of a quota of %d MiB; %d MiB are in use"
                .formatted(size / MIB, quota / MIB, inUse / MIB);
        Piece etcd = Piece.component(NAME, host.name());
        if (health.contains("NOSPACE")) {
            casebook.add(
                            NAME,
                            host.target(),
                            "etcd is full and has raised its NOSPACE alarm, so the cluster takes no writes.",
                            MAKE_ROOM)
                    .evidence(List.of("its health endpoint says " + health, usage))
                    .breaks(etcd);
        } else if (health.contains("ALARM")) {
            casebook.add(
                            NAME,
                            host.target(),
                            "etcd has raised an alarm about its data.",
                            "Rebuild the member with trueup apply --replace, or if it is the only one, run trueup restore.")
                    .evidence("its health endpoint says " + health)
                    .breaks(etcd);
        } else if (quota > 0 && size * 100 >= quota * NEAR_PERCENT) {
            casebook.add(
                            NAME,
                            host.target(),
                            "etcd is near its quota, at which the cluster will take no more writes.",
                            MAKE_ROOM)
                    .evidence(usage);
        } else if (size == 0 && host.facts().staticPod(NAME).isPresent()) {
            casebook.unchecked("the size of etcd on " + host.name() + ": it gives no metrics");
        }
    }
}
