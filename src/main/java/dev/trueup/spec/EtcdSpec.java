package dev.trueup.spec;

import java.util.List;
import java.util.Optional;

/**
 * The cluster's etcd.
 *
 * @param imageTag empty for kubeadm's choice
 * @param external present for an etcd that trueup only connects to
 */
public record EtcdSpec(Optional<String> imageTag, ComponentSpec component, Optional<External> external) {

    /** The files are on every control-plane host. */
    public record External(List<String> endpoints, String caFile, String certFile, String keyFile) {
        public External {
            endpoints = List.copyOf(endpoints);
        }

        public List<String> files() {
            return List.of(caFile, certFile, keyFile);
        }
    }
}
