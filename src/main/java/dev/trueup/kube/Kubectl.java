package dev.trueup.kube;

import dev.trueup.remote.Script;
import dev.trueup.spec.Names;

/**
 * Talks to the API with the control-plane host's own kubectl. Administrator keys stay on that host, and nothing but a
 * shell is needed from its sshd.
 */
public final class Kubectl {
    private Kubectl() {}

    /** Gives a script the function {@code kube}, aimed at the API server on the host with this address. */
    public static Script in(Script script, String address) {
        return script.using(Script.of(Kubectl.class, "kubectl").with("api_address", Names.inUrl(address)));
    }
}
