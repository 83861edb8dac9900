package dev.trueup.spec;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The rules for Nodes' labels, taints and annotations. */
final class NodeRules {
    private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");
    private static final String OWN_PREFIX = "trueup.internal/";
    private static final String ROLE_LABEL = "node-role.kubernetes.io/control-plane";

    // Kubernetes sets and removes these by itself, so that the file's word would not last.
    private static final Pattern KEPT_LABELS =
            Pattern.compile("kubernetes\\.io/hostname|(beta\\.)?kubernetes\\.io/(os|arch)");
    private static final Pattern KEPT_TAINTS = Pattern.compile(
            "node\\.kubernetes\\.io/(not-ready|unreachable|unschedulable|network-unavailable|(memory|disk|pid)-pressure)"
                    + "|node\\.cloudprovider\\.kubernetes\\.io/.*");
    private static final Pattern KEPT_ANNOTATIONS = Pattern.compile(
            "node\\.alpha\\.kubernetes\\.io/ttl|alpha\\.kubernetes\\.io/provided-node-ip|kubeadm\\.alpha\\.kubernetes\\.io/cri-socket"
                    + "|volumes\\.kubernetes\\.io/controller-managed-attach-detach");

    private NodeRules() {}

    static void check(NodeSpec node, String path, List<Finding> findings) {
        node.labels().forEach((key, value) -> checkPair(key, value, KEPT_LABELS, path + ".labels." + key, findings));
        if (node.labels().containsKey(ROLE_LABEL)) {
            findings.add(Finding.error(path + ".labels." + ROLE_LABEL, "follows from the host's roles; leave it out"));
        }
        node.annotations()
                .keySet()
                .forEach(key -> checkPair(key, "", KEPT_ANNOTATIONS, path + ".annotations." + key, findings));
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < node.taints().size(); i++) {
            Taint taint = node.taints().get(i);
            String field = path + ".taints[" + i + "]";
            checkPair(taint.key(), taint.value(), KEPT_TAINTS, field, findings);
            if (!seen.add(taint.identity())) {
                findings.add(Finding.error(
                        field, "a Node can have the taint " + Wording.quote(taint.identity()) + " only once"));
            }
        }
    }

    private static void checkPair(String key, String value, Pattern kept, String field, List<Finding> findings) {
        Optional<String> misspelling = misspelling(key, value);
        if (misspelling.isPresent()) {
            findings.add(Finding.error(field, misspelling.get()));
        } else if (key.startsWith(OWN_PREFIX)) {
            findings.add(Finding.error(field, "keys under " + OWN_PREFIX + " are trueup's own; choose another"));
        } else if (kept.matcher(key).matches()) {
            findings.add(Finding.error(field, "Kubernetes keeps " + key + " itself; choose another key"));
        }
    }

    /** The rule of spelling that a label breaks, if any. */
    static Optional<String> misspelling(String key, String value) {
        int slash = key.indexOf('/');
        if (!WORD.matcher(key.substring(slash + 1)).matches()
                || (slash >= 0 && !Names.isDnsName(key.substring(0, slash)))) {
            return Optional.of("a key is [DOMAIN/]NAME, with a name of at most 63 letters, digits and inner . _ -");
        }
        return value.isEmpty() || WORD.matcher(value).matches()
                ? Optional.empty()
                : Optional.of("a value is at most 63 letters, digits and inner . _ -");
    }
}
