package dev.trueup.spec;

import java.util.List;
import java.util.regex.Pattern;

/** The rules for Nodes' labels, taints and annotations. */
final class NodeRules {
    private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");

    private NodeRules() {}

    static void check(NodeSpec node, String path, List<Finding> findings) {
        node.labels().forEach((key, value) -> checkPair(key, value, path + ".labels." + key, findings));
        node.annotations().keySet().forEach(key -> checkPair(key, "", path + ".annotations." + key, findings));
        for (int i = 0; i < node.taints().size(); i++) {
            Taint taint = node.taints().get(i);
            checkPair(taint.key(), taint.value(), path + ".taints[" + i + "]", findings);
        }
    }

    private static void checkPair(String key, String value, String field, List<Finding> findings) {
        int slash = key.indexOf('/');
        if (!WORD.matcher(key.substring(slash + 1)).matches()
                || (slash >= 0 && !Names.isDnsName(key.substring(0, slash)))) {
            findings.add(Finding.error(
                    field, "a key is [DOMAIN/]NAME, with a name of at most 63 letters, digits and inner . _ -"));
        } else if (!value.isEmpty() && !WORD.matcher(value).matches()) {
            findings.add(Finding.error(field, "a value is at most 63 letters, digits and inner . _ -"));
        }
    }
}
