package dev.trueup.parts.host;

import dev.trueup.engine.Await;
import dev.trueup.engine.Change;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StableName;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The stable name's line in /etc/hosts, and in the copies that pods on the host's network were given. */
record HostsLine(StableName name, Host host) {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Empty text on a host that has no use for it. */
    String text() {
        return name.address(host).map(address -> address + " " + stableName()).orElse("");
    }

    /** Adds the reasons, and what must come before the line is written. */
    void prepare(Change.Builder change) {
        List<String> present = StableName.presentAddresses(host);
        Optional<String> wanted = name.address(host);
        if (wanted.isPresent() && !present.equals(List.of(wanted.get()))) {
            change.because("/etc/hosts does not map " + stableName() + " to " + wanted.get());
        }
        if (hasStaleCopies() && !change.hasReasons()) {
            change.because("a pod's copy of /etc/hosts has an earlier line for " + stableName());
        }
        change.provides(StableName.mapped(host));
        if (wanted.equals(Optional.of(StableName.LOOPBACK)) && !present.contains(StableName.LOOPBACK)) {
            change.follows(StableName.balanced(host));
            // A way that works is not given up for one that has only been started.
            if (!present.isEmpty() && name.situation().facts().api().known().isPresent()) {
                Script script = Scripts.watching(HostsLine.class, "await-balancer")
                        .with("balancer", Endpoint.at(StableName.LOOPBACK))
                        .with("unit", StableName.BALANCER);
                change.then(new Await(host.name(), script, PATIENCE));
            }
        }
    }

    /** Adds what must come after. */
    void finish(Change.Builder change) {
        if (hasStaleCopies()) {
            change.then(RunScript.on(
                    host.name(), Script.of(HostsLine.class, "correct-pod-hosts").with("line", text())));
        }
    }

    private boolean hasStaleCopies() {
        return host.facts().lines("pod-hosts-line").stream().anyMatch(line -> !line.equals(text()));
    }

    private String stableName() {
        return Endpoint.stableName(name.situation().spec());
    }
}
