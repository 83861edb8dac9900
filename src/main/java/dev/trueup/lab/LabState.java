package dev.trueup.lab;

import dev.trueup.release.KubernetesVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a lab remembers between commands. The format's version is in the name of the labs' directory.
 *
 * @param kubernetes the version that was last asked for
 * @param hosts each is recorded before anything of it starts, so that nothing runs unrecorded
 */
record LabState(Source source, KubernetesVersion kubernetes, List<Host> hosts) {
    private static final String FILE = "lab.json";

    record Host(HostOptions options, int number) {}

    static Optional<LabState> read(Path labDirectory) {
        Path file = labDirectory.resolve(FILE);
        try {
            return LabFiles.read(file).map(text -> JsonMapper.shared().readValue(text, LabState.class));
        } catch (JacksonException e) {
            throw new LabException(file + " is damaged: " + e.getOriginalMessage(), e);
        }
    }

    void write(Path labDirectory) {
        LabFiles.write(labDirectory.resolve(FILE), JsonMapper.shared().writeValueAsString(this));
    }

    LabState with(KubernetesVersion version) {
        return new LabState(source, version, hosts);
    }

    LabState with(Host host) {
        return new LabState(
                source,
                kubernetes,
                Stream.concat(hosts.stream(), Stream.of(host)).toList());
    }
}
