package dev.trueup.remote;

import dev.trueup.spec.HostSpec;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What ssh would be told on the way to a host, for tests of other packages. It starts no process. */
public final class SshArguments {
    private SshArguments() {}

    /** One line for each option, which starts with the host's name or with "bastion". */
    public static String describe(HostSpec host) {
        Hop hop = Hop.to(host);
        return Stream.of(
                        lines(host.name(), hop),
                        hop.via().stream().flatMap(bastion -> lines("bastion", bastion)),
                        host.ssh().becomePassword().stream().map(password -> "sudo gets " + password.reveal()))
                .flatMap(Function.identity())
                .collect(Collectors.joining("\n"));
    }

    private static Stream<String> lines(String who, Hop hop) {
        SshConfig empty = SshConfig.parse("");
        String options = String.join(" ", SshOptions.of(hop, empty, empty));
        return Stream.of(
                        Stream.of(hop.address()),
                        Stream.of(options.split(" (?=-)", -1)),
                        hop.login().password().stream().map(password -> "a prompt gets " + password.reveal()))
                .flatMap(Function.identity())
                .map(line -> who + ": " + line);
    }
}
