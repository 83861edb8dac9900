package dev.trueup.spec;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A container's requests and limits, by resource. */
public record ResourcesSpec(Map<String, String> requests, Map<String, String> limits) {
    private static final Pattern QUANTITY =
            Pattern.compile("(\\d{1,18}(\\.\\d{1,9})?|\\.\\d{1,9})([KMGTPE]i|[mkMGTPE]|[eE]\\d{1,2})?");
    private static final List<String> RESOURCES = List.of("cpu", "memory", "ephemeral-storage");

    public ResourcesSpec {
        requests = Trees.sorted(requests);
        limits = Trees.sorted(limits);
    }

    public boolean isEmpty() {
        return requests.isEmpty() && limits.isEmpty();
    }

    /** As a container's "resources" has them. */
    public Map<String, Map<String, String>> tree() {
        Map<String, Map<String, String>> tree = new TreeMap<>(Map.of("requests", requests, "limits", limits));
        tree.values().removeIf(Map::isEmpty);
        return tree;
    }

    void check(String path, List<Finding> findings) {
        tree().forEach((kind, amounts) -> amounts.forEach((resource, amount) -> {
            String field = path + "." + kind + "." + resource;
            if (!RESOURCES.contains(resource)) {
                findings.add(Finding.error(field, "the resources are " + String.join(", ", RESOURCES)));
            } else if (!QUANTITY.matcher(amount).matches()) {
                findings.add(Finding.error(field, Wording.quote(amount) + " is not a quantity such as 250m or 512Mi"));
            }
        }));
    }
}
