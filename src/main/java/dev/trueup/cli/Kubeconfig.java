package dev.trueup.cli;

import dev.trueup.spec.Secret;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** The kubeconfig of one cluster's administrator. */
record Kubeconfig(
        String name, String server, String tlsServerName, String caData, String certificateData, Secret keyData) {
    static final String CA = "certificate-authority-data";

    String userName() {
        return name + "-admin";
    }

    ObjectNode tree() {
        ObjectNode root =
                JsonNodeFactory.instance.objectNode().put("apiVersion", "v1").put("kind", "Config");
        entry(root, "cluster", name)
                .put("server", server)
                .put("tls-server-name", tlsServerName)
                .put(CA, caData);
        entry(root, "user", userName())
                .put("client-certificate-data", certificateData)
                .put("client-key-data", keyData.reveal());
        entry(root, "context", name).put("cluster", name).put("user", userName());
        return root.put("current-context", name);
    }

    /** Every value is quoted, since kubectl would take a cluster named "no" for a boolean. */
    String yaml() {
        return YAMLMapper.builder()
                .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER)
                .disable(YAMLWriteFeature.SPLIT_LINES)
                .disable(YAMLWriteFeature.MINIMIZE_QUOTES)
                .build()
                .writeValueAsString(tree());
    }

    private static ObjectNode entry(ObjectNode root, String kind, String name) {
        return root.putArray(kind + "s").addObject().put("name", name).putObject(kind);
    }
}
