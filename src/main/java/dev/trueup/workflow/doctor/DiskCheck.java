package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;

/** File systems of Kubernetes that are out of space or inodes, or nearly so. */
final class DiskCheck implements Check {
    private static final String NAME = "disk";
    private static final long MIB = 1 << 20;

    /** Too little is under both a share and an amount, so that neither a small nor a huge disk raises a false alarm. */
    private record Floor(int percent, long amount) {
        boolean isAbove(long free, long total) {
            return free < amount && free * 100.0 < total * (double) percent;
        }
    }

    private static final Floor FULL = new Floor(2, 128 * MIB);
    private static final Floor TIGHT = new Floor(10, 5120 * MIB);
    private static final Floor NO_INODES = new Floor(2, 1000);
    private static final Floor FEW_INODES = new Floor(5, 100_000);

    @Override
    public void examine(Examination seen, Casebook casebook) {
        for (Host host : seen.members()) {
            for (Vitals.Disk disk : seen.vitals(host).disks()) {
                if (TIGHT.isAbove(disk.freeBytes(), disk.bytes())) {
                    boolean full = FULL.isAbove(disk.freeBytes(), disk.bytes());
                    add(casebook, host, disk, full, "full", "-h")
                            .evidence("%s: %d of %d MiB are free"
                                    .formatted(disk.mount(), disk.freeBytes() / MIB, disk.bytes() / MIB));
                }
                if (FEW_INODES.isAbove(disk.freeInodes(), disk.inodes())) {
                    boolean none = NO_INODES.isAbove(disk.freeInodes(), disk.inodes());
                    add(casebook, host, disk, none, "out of inodes", "--inodes")
                            .evidence("%s: %d of %d inodes are free"
                                    .formatted(disk.mount(), disk.freeInodes(), disk.inodes()));
                }
            }
        }
    }

    private static Casebook.Entry add(
            Casebook casebook, Host host, Vitals.Disk disk, boolean exhausted, String state, String duFlag) {
        Casebook.Entry entry = casebook.add(
                        NAME,
                        host.target(),
                        "The disk that holds %s is %s%s.".formatted(disk.folder(), exhausted ? "" : "nearly ", state),
                        "Delete what is not needed, or enlarge the disk; du -x %s -d 2 %s shows what takes it up."
                                .formatted(duFlag, disk.mount()))
                .breaks(Piece.room(host.name()));
        return exhausted ? entry.breaks(Piece.machine(host.name())) : entry;
    }
}
