package dev.trueup.parts.network;

import dev.trueup.facts.HostFacts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The CNI configuration of the bridge network. */
final class BridgeConfig {
    static final String FOLDER = "/etc/cni/net.d";
    static final String FILE = FOLDER + "/10-trueup.conflist";
    static final String DEVICE = "trueup0";

    private static final JsonMapper JSON = new JsonMapper();

    private BridgeConfig() {}

    static ObjectNode wanted(List<String> nodeRanges, int mtu) {
        ObjectNode config = JSON.createObjectNode().put("cniVersion", "1.0.0").put("name", "trueup");
        ArrayNode plugins = config.putArray("plugins");
        ObjectNode bridge = plugins.addObject()
                .put("type", "bridge")
                .put("bridge", DEVICE)
                .put("mtu", mtu)
                .put("isDefaultGateway", true)
                .put("forceAddress", true)
                .put("hairpinMode", true);
        // Leases are kept under /run, so that a reboot forgets them along with the pods.
        ObjectNode ipam = bridge.putObject("ipam").put("type", "host-local").put("dataDir", "/run/cni/trueup");
        if (nodeRanges.size() == 1) {
            ipam.put("subnet", nodeRanges.getFirst());
        } else {
            nodeRanges.forEach(range ->
                    ipam.withArrayProperty("ranges").addArray().addObject().put("subnet", range));
        }
        plugins.addObject().put("type", "portmap").putObject("capabilities").put("portMappings", true);
        return config;
    }

    /** A missing node if the text is not JSON. */
    static JsonNode read(String text) {
        try {
            return JSON.readTree(text);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    /** The ranges of a configuration that is a plain bridge; none for any other. */
    static Set<String> ranges(String text) {
        JsonNode plugin = read(text).at("/plugins/0");
        return plugin.path("type").asString("").equals("bridge")
                ? Set.copyOf(plugin.path("ipam").findValuesAsString("subnet"))
                : Set.of();
    }

    /** Somebody else's configuration that containerd would take before ours. */
    static Optional<String> rival(HostFacts host) {
        return host.filesUnder(FOLDER).stream()
                .filter(path -> path.compareTo(FILE) < 0)
                .findFirst();
    }
}
