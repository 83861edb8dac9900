package dev.trueup.spec;

import java.util.List;

/** The rules for kube-proxy and the DNS. */
final class AddonRules {
    private AddonRules() {}

    static void check(ClusterSpec spec, List<Finding> findings) {
        spec.dns().resources().check("dns.resources", findings);
        if (spec.dns().replicas().filter(replicas -> replicas < 1).isPresent()) {
            findings.add(Finding.error("dns.replicas", "must be at least 1; for no DNS, set dns.disabled: true"));
        }
    }
}
