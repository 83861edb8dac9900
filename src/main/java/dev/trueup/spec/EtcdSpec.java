package dev.trueup.spec;

import java.util.Optional;

/**
 * The cluster's etcd.
 *
 * @param imageTag empty for kubeadm's choice
 */
public record EtcdSpec(Optional<String> imageTag, ComponentSpec component) {}
