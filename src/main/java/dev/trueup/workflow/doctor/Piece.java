package dev.trueup.workflow.doctor;

import dev.trueup.engine.Target;
import java.util.List;

/** Something that must work for other things to. Findings are tied to their causes through these. */
record Piece(String name, Target target) {
    /** The API answers administrators. */
    static final Piece API = new Piece("API", Target.CLUSTER);

    /** Pods reach each other. */
    static final Piece POD_NETWORK = new Piece("pod network", Target.CLUSTER);

    /** A unit, a static pod or an add-on's pod. */
    static Piece component(String name, String host) {
        return new Piece(name, Target.host(host));
    }

    /** The host answers, and can write to its disks. */
    static Piece machine(String host) {
        return component("machine", host);
    }

    /** The host's disks have enough room for the kubelet to leave pods alone. */
    static Piece room(String host) {
        return component("room", host);
    }

    /** The host's kubelet gets through to the API server and is let in. */
    static Piece uplink(String host) {
        return component("uplink", host);
    }

    /** The host's Node is Ready and under no pressure. */
    static Piece node(String host) {
        return component("Node", host);
    }

    /** The target is as the cluster file says. */
    static Piece settings(Target target) {
        return new Piece("settings", target);
    }

    /** Everything without which a host runs no new pod. */
    static List<Piece> beneathPods(String host) {
        return List.of(
                machine(host), component("containerd", host), component("kubelet", host), uplink(host), node(host));
    }
}
