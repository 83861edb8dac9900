package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.util.Optional;
import java.util.function.Function;

/**
 * A hop with its ssh_config resolved, and likewise those before it.
 *
 * @param who the hop, as errors name it
 */
record Route(String who, Hop hop, SshConfig config, Optional<Route> via) {
    private static final int LONGEST_CHAIN = 16;

    static Route to(String name, Hop hop, Function<Hop, SshConfig> configs) {
        return resolve(name, hop, configs, 0);
    }

    /** Whether the user's own ProxyCommand makes the connection. */
    boolean userProxy() {
        return via.isEmpty() && config.find("proxycommand").isPresent();
    }

    private static Route resolve(String name, Hop hop, Function<Hop, SshConfig> configs, int depth) {
        if (depth > LONGEST_CHAIN) {
            throw SshErrors.error(Kind.CONFIGURATION, name, "ProxyJump in ssh_config leads in a circle");
        }
        SshConfig config = configs.apply(hop);
        String who = "%s (%s@%s:%s)".formatted(name, config.get("user"), config.get("hostname"), config.get("port"));
        Optional<Route> via = hop.via()
                .or(() -> config.find("proxyjump").map(hop::jump))
                .map(before -> resolve("bastion " + before.address(), before, configs, depth + 1));
        return new Route(who, hop, config, via);
    }
}
