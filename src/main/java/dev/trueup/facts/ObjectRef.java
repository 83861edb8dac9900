package dev.trueup.facts;

import tools.jackson.databind.JsonNode;

/**
 * The name of an API object.
 *
 * @param namespace empty for a cluster-wide object
 */
public record ObjectRef(String kind, String namespace, String name) {
    public static ObjectRef system(String kind, String name) {
        return new ObjectRef(kind, "kube-system", name);
    }

    public static ObjectRef clusterWide(String kind, String name) {
        return new ObjectRef(kind, "", name);
    }

    public static ObjectRef of(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        return new ObjectRef(
                object.path("kind").asString(""),
                metadata.path("namespace").asString(""),
                metadata.path("name").asString(""));
    }

    @Override
    public String toString() {
        return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
    }
}
