package dev.trueup.remote;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A logged-in ssh process, which carries every session to its hop.
 *
 * @param who the hop, as errors name it
 */
record Master(String who, Child process, Path socket) {
    boolean isAlive() {
        return process.isAlive();
    }

    Child session(String command) {
        List<String> arguments = new ArrayList<>(SshOptions.through(socket));
        arguments.addAll(List.of("-T", "host", command));
        return new Child(arguments, Map.of());
    }

    /** A ProxyCommand that reaches the next hop through this one. */
    String proxyTo(SshConfig next) {
        String target = "[" + next.get("hostname") + "]:" + next.get("port");
        return Stream.concat(SshOptions.through(socket).stream(), Stream.of("-W", target, "bastion"))
                .map(Quoting::word)
                .collect(Collectors.joining(" "))
                .replace("%", "%%");
    }
}
