package dev.trueup.facts;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * The machine itself.
 *
 * @param osIds ID and then ID_LIKE of os-release
 * @param arch as Go spells it, such as amd64; otherwise as uname does
 * @param now the host's clock at the end of the probe
 * @param clockAhead the least and the most by which that clock can be ahead of the operator's
 * @param sharedKernel the host is a container, so swap and modules are not its own
 * @param interfaces "device address/prefix" for each IPv4 and each global IPv6 address; empty without iproute2
 */
public record SystemFacts(
        String hostname,
        String machineId,
        String osName,
        List<String> osIds,
        String arch,
        Instant now,
        Bounds clockAhead,
        int cpus,
        long memoryMiB,
        long freeDiskMiB,
        int cgroupVersion,
        boolean sharedKernel,
        boolean readOnlyUsr,
        List<String> interfaces,
        Set<Integer> listeningPorts) {

    /** A measurement with its uncertainty. */
    public record Bounds(Duration least, Duration most) {}

    /** Where trueup puts programs. */
    public String binDir() {
        return readOnlyUsr || osIds.contains("flatcar") ? "/opt/bin" : "/usr/local/bin";
    }
}
