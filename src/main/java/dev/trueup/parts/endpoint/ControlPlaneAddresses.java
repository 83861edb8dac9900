package dev.trueup.parts.endpoint;

import dev.trueup.engine.Situation;
import dev.trueup.parts.NodeAddresses;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The addresses of the file's control planes. One that is silent keeps its place, so that its return needs no apply. */
final class ControlPlaneAddresses {
    private static final Pattern NOTE = Pattern.compile("(?m) # (\\S+) is at (\\S+)$");

    private ControlPlaneAddresses() {}

    /**
     * By name.
     *
     * @param presentConfig has a {@link #note} of each address that was known when it was written
     */
    static SortedMap<String, String> of(Situation situation, String presentConfig) {
        Map<String, String> noted = new HashMap<>();
        NOTE.matcher(presentConfig).results().forEach(note -> noted.put(note.group(1), note.group(2)));
        SortedMap<String, String> addresses = new TreeMap<>();
        for (HostSpec host : situation.spec().controlPlanes()) {
            NodeAddresses.known(situation, host)
                    .or(() -> Optional.ofNullable(noted.get(host.name())))
                    .filter(Names::isAddress)
                    .ifPresent(address -> addresses.put(host.name(), address));
        }
        return addresses;
    }

    /** A comment for the end of a line. */
    static String note(Map.Entry<String, String> controlPlane) {
        return " # " + controlPlane.getKey() + " is at " + controlPlane.getValue();
    }
}
