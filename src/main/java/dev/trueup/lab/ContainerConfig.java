package dev.trueup.lab;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The OCI runtime configuration that makes a container behave like a host. */
final class ContainerConfig {
    /** In the kernel's order: a name's index is its bit. */
    private static final List<String> CAPABILITIES = List.of(("CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER FSETID KILL"
                    + " SETGID SETUID SETPCAP LINUX_IMMUTABLE NET_BIND_SERVICE NET_BROADCAST NET_ADMIN NET_RAW IPC_LOCK"
                    + " IPC_OWNER SYS_MODULE SYS_RAWIO SYS_CHROOT SYS_PTRACE SYS_PACCT SYS_ADMIN SYS_BOOT SYS_NICE"
                    + " SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG MKNOD LEASE AUDIT_WRITE AUDIT_CONTROL SETFCAP MAC_OVERRIDE"
                    + " MAC_ADMIN SYSLOG WAKE_ALARM BLOCK_SUSPEND AUDIT_READ PERFMON BPF CHECKPOINT_RESTORE")
            .split(" ", -1));

    /** These act on the machine itself. */
    private static final Set<String> WITHHELD = Set.of("SYS_MODULE", "SYS_RAWIO", "SYS_BOOT", "SYS_TIME", "MAC_ADMIN");

    private ContainerConfig() {}

    static String render(String id, String hostname, Path var, long capabilityBounds, boolean cgroupV2) {
        ObjectNode config = (ObjectNode) JsonMapper.shared().readTree(LabFiles.resource("container.json"));
        config.put("hostname", hostname);
        config.withObject("/linux").put("cgroupsPath", "/" + id);
        config.withArray("/process/args").add(LabFiles.resource("host-init.sh"));
        config.withArray("/mounts")
                .addObject()
                .put("destination", "/var")
                .put("source", var.toString())
                .putArray("options")
                .add("bind");
        if (!cgroupV2) {
            // systemd 257 refuses cgroup v1 unless the kernel's command line insists.
            config.withArray("/process/env").add("SYSTEMD_PROC_CMDLINE=SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1");
        }
        for (String set : List.of("bounding", "permitted", "effective")) {
            capabilities(capabilityBounds).forEach(config.withArray("/process/capabilities/" + set)::add);
        }
        return config.toPrettyString();
    }

    private static List<String> capabilities(long bounds) {
        return IntStream.range(0, CAPABILITIES.size())
                .filter(bit -> (bounds & (1L << bit)) != 0)
                .mapToObj(CAPABILITIES::get)
                .filter(name -> !WITHHELD.contains(name))
                .map(name -> "CAP_" + name)
                .toList();
    }
}
