package dev.trueup.spec;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The rules for the free-form configuration of the kubelet and kube-proxy. */
final class ComponentRules {
    static final String SET_BY_TRUEUP = "is set by trueup; remove it";
    private static final Map<String, String> PROXY_RESERVED = Map.of(
            "mode",
            "is set from kubeProxy.mode; use that field",
            "clusterCIDR",
            "is set from network.pods; use that field");
    private static final Pattern DURATION = Pattern.compile("[-+]?(0|(?:[\\d.]++(?:ns|us|µs|ms|s|m|h))++)");

    private ComponentRules() {}

    static void check(KubeProxySpec proxy, List<Finding> findings) {
        checkKeys(proxy.config(), "kubeProxy.config.", ComponentConfig.KUBE_PROXY, PROXY_RESERVED, findings);
    }

    static void checkKeys(
            Map<String, Object> config,
            String prefix,
            ComponentConfig known,
            Map<String, String> reserved,
            List<Finding> findings) {
        config.forEach((key, value) -> {
            ComponentConfig.Shape shape = known.fields().get(key);
            if (key.equals("apiVersion") || key.equals("kind") || reserved.containsKey(key)) {
                findings.add(Finding.error(prefix + key, reserved.getOrDefault(key, SET_BY_TRUEUP)));
            } else if (shape == null) {
                findings.add(Finding.warning(
                        prefix + key,
                        "is not a known field of " + known.kind() + " and is passed on as it is"
                                + Wording.didYouMean(key, known.fields().keySet())
                                        .orElse("")));
            } else if (shape == ComponentConfig.Shape.DURATION
                    && !DURATION.matcher(value.toString()).matches()) {
                findings.add(Finding.error(prefix + key, "must be a duration with a unit, such as 30s or 1h5m"));
            }
        });
    }
}
