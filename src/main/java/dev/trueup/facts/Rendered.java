package dev.trueup.facts;

import java.util.Map;
import java.util.Optional;

/**
 * kubeadm's own rendering of the wanted configuration, which is what the running cluster is compared with.
 *
 * @param documents YAML by the name of the static pod or add-on
 * @param rejection kubeadm's complaint, if it refused the configuration
 */
public record Rendered(Map<String, String> documents, Optional<String> rejection) {}
