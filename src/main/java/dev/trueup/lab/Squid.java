package dev.trueup.lab;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Debian's Squid, inside a lab's network. It wants a login, and it alone resolves {@link #OUTSIDE}, so whatever reaches
 * that name has gone through it. It ends with the lab.
 */
public final class Squid {
    public static final String ADDRESS = "10.77.0.1:3128";

    /** The same Squid, for a change of the proxy's address. */
    public static final String OTHER_ADDRESS = "10.77.0.1:3129";

    /** Squid's name for the address of the lab's registry and file mirror. Earlier hosts are HOST.outside.test. */
    public static final String OUTSIDE = "outside.test";

    private final Path directory;

    private Squid(Path directory) {
        this.directory = directory;
    }

    /** Starts it unless it runs. The package is unpacked in the cache, so the machine itself gets no service. */
    public static Squid start(Lab lab, String user, String password) {
        Path root = lab.supplies().cache().get("squid", "Squid", Map.of(), "debian.sh", "build-squid.sh");
        Path directory = LabFiles.privateDirectory(lab.directory().resolve("squid"));
        LabFiles.write(
                directory.resolve("squid.conf"),
                LabFiles.template("squid.conf", Map.of("address", ADDRESS, "otherAddress", OTHER_ADDRESS)));
        String hostNames = lab.hosts().stream()
                .map(host -> host.address() + " " + host.name() + "." + OUTSIDE)
                .collect(Collectors.joining("\n"));
        List<String> enter = new ArrayList<>(lab.networkPrefix());
        enter.addAll(List.of("unshare", "--mount", "--"));
        Program.script(enter, "squid-up.sh")
                .env(Map.of("ROOT", root, "STATE", directory))
                .env(Map.of("ADDRESS", ADDRESS, "OUTSIDE", OUTSIDE, "LOGIN", user, "HOST_NAMES", hostNames))
                .input(password)
                .run()
                .orFail("start Squid");
        return new Squid(directory);
    }

    /** One request that has ended: its target is a URL, or host:port for a tunnel. */
    public record Request(String client, int proxyPort, int status, String target) {}

    /** Every request so far, oldest first. Connections that asked for nothing are left out. */
    public List<Request> requests() {
        return LabFiles.read(directory.resolve("access.log"))
                .orElse("")
                .lines()
                .map(line -> line.split(" ", 4))
                .filter(fields -> fields.length == 4 && !fields[3].startsWith("error:"))
                .map(fields ->
                        new Request(fields[0], Integer.parseInt(fields[1]), Integer.parseInt(fields[2]), fields[3]))
                .toList();
    }
}
