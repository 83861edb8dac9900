package dev.trueup.parts;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the file makes of kubeadm's rendering of an add-on. */
public interface AddonDesign {
    /** The annotation that lists the settings which the file has made on an object, so that it can unmake them. */
    String OWNED = "trueup.internal/owned-v1";

    /** The annotation that changes with the patches of a workload, since a patch may add what no comparison sees. */
    String PATCHES = "trueup.internal/patches-v1";

    Addon addon();

    /** The wanted objects. What the file leaves to others is copied from the live ones. */
    List<ObjectNode> objects(Map<ObjectRef, ObjectNode> rendered, ApiFacts live);

    /** Places in a live object where an added entry is a difference too. */
    default List<String> closedFields(JsonNode live) {
        return List.of();
    }

    /** Whether a pod that is older than this ConfigMap must be replaced. */
    default boolean restartsFor(JsonNode configMap) {
        return true;
    }

    /** Why a running pod must be replaced, given its object, whatever its age. */
    default Optional<String> flaw(JsonNode pod) {
        return Optional.empty();
    }

    /** The port of a kube-proxy style health endpoint, for pods whose readiness says nothing. */
    default Optional<Integer> healthPort() {
        return Optional.empty();
    }
}
