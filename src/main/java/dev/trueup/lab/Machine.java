package dev.trueup.lab;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the lab needs from the machine that it runs on. */
final class Machine {
    private static final String DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

    /** The Debian package of each program or file. */
    private static final Map<String, String> PACKAGES = Map.of(
            "mmdebstrap",
            "mmdebstrap",
            "runc",
            "runc",
            "ip",
            "iproute2",
            "nsenter",
            "util-linux",
            "curl",
            "curl",
            "ssh-keygen",
            "openssh-client",
            "skopeo",
            "skopeo",
            DEBIAN_KEYRING,
            "debian-archive-keyring");

    private Machine() {}

    static void requireRoot() {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw new LabException("the lab needs Linux; run it in a Linux virtual machine");
        }
        if (new UnixSystem().getUid() != 0) {
            throw new LabException("the lab needs root, to make namespaces and cgroups; run the command with sudo");
        }
    }

    /** Installs the programs that every lab needs. */
    static void prepare(Consumer<String> progress) {
        // Loading it would send the traffic of the machine's own bridges through its firewall: the user's decision.
        if (!Files.exists(Path.of("/proc/sys/net/bridge"))) {
            throw new LabException("Services need the kernel module br_netfilter, and the lab loads no module itself;"
                    + " run 'sudo modprobe br_netfilter' and try again");
        }
        install(progress, "nsenter", "curl", "ip", "ssh-keygen", "runc", "mmdebstrap", DEBIAN_KEYRING);
    }

    static void install(Consumer<String> progress, String... needs) {
        List<String> packages =
                Stream.of(needs).filter(need -> !has(need)).map(PACKAGES::get).toList();
        if (packages.isEmpty()) {
            return;
        }
        String names = String.join(" ", packages);
        if (!has("apt-get")) {
            throw new LabException("the lab installs its tools only with apt; install this system's equivalents of"
                    + " these Debian packages and try again: " + names);
        }
        progress.accept("installing " + names + " with apt");
        // One broken third-party source fails the update, and leaves the distribution's own lists usable.
        if (!Program.of("apt-get", "update").run().succeeded()) {
            progress.accept("apt-get update reported errors; trying with the lists that it has");
        }
        Program.of(List.of("apt-get", "install", "--yes", "--no-remove", "--no-install-recommends"), packages)
                .env(Map.of("DEBIAN_FRONTEND", "noninteractive"))
                .run()
                .orFail("install " + names);
    }

    static void requireMicromamba() {
        if (!has("micromamba")) {
            throw new LabException("without the official downloads the lab takes Kubernetes from conda-forge, which"
                    + " needs micromamba on root's PATH; install your distribution's package of it, or unpack"
                    + " bin/micromamba from conda-forge's micromamba package into /usr/local");
        }
    }

    static String arch() {
        return switch (System.getProperty("os.arch")) {
            case "amd64" -> "amd64";
            case "aarch64" -> "arm64";
            case String other -> throw new LabException("the lab runs on amd64 and arm64, not on " + other);
        };
    }

    static boolean hasCgroupV2() {
        return Files.exists(Path.of("/sys/fs/cgroup/cgroup.controllers"));
    }

    /** The capabilities that a child can have, one bit each. */
    static long capabilityBounds() {
        return LabFiles.read(Path.of("/proc/self/status"))
                .orElseThrow()
                .lines()
                .filter(line -> line.startsWith("CapBnd:"))
                .map(line -> Long.parseUnsignedLong(
                        line.substring("CapBnd:".length()).strip(), 16))
                .findFirst()
                .orElseThrow();
    }

    static String searchPath() {
        return System.getenv().getOrDefault("PATH", "/bin") + ":/usr/local/bin:/usr/sbin:/usr/bin:/sbin";
    }

    /** A program's full path, since a root shell from plain "su" has no sbin directory on its PATH. */
    static String locate(String program) {
        return find(program).map(Path::toString).orElse(program);
    }

    private static boolean has(String need) {
        return find(need).isPresent();
    }

    /** A program on the search path, or an absolute file. */
    private static Optional<Path> find(String need) {
        return Pattern.compile(":")
                .splitAsStream(searchPath())
                .map(directory -> Path.of(directory).resolve(need))
                .filter(Files::isRegularFile)
                .findFirst();
    }
}
