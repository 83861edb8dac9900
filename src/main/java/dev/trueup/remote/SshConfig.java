package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/** The settings that OpenSSH would use for a hop, as {@code ssh -G} prints them, by lower-case name. */
record SshConfig(Map<String, List<String>> settings) {
    static SshConfig of(Hop hop) {
        List<String> arguments = new ArrayList<>(SshOptions.identify(hop));
        hop.config().ifPresent(file -> arguments.addAll(List.of("-F", file.toString())));
        return ask(arguments, hop.address());
    }

    static SshConfig builtIn() {
        return ask(List.of("-F", "/dev/null"), "localhost");
    }

    static SshConfig parse(String text) {
        Map<String, List<String>> settings = new TreeMap<>();
        text.lines()
                .map(line -> line.split(" ", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> settings.computeIfAbsent(pair[0].toLowerCase(Locale.ROOT), _ -> new ArrayList<>())
                        .add(pair[1]));
        return new SshConfig(settings);
    }

    List<String> all(String name) {
        return settings.getOrDefault(name, List.of());
    }

    Optional<String> find(String name) {
        return all(name).stream().filter(value -> !value.equals("none")).findFirst();
    }

    String get(String name) {
        return find(name).orElse("");
    }

    private static SshConfig ask(List<String> arguments, String address) {
        List<String> command = new ArrayList<>(List.of("ssh", "-G", "-T"));
        command.addAll(arguments);
        command.addAll(List.of("--", address));
        Child ssh = new Child(command, Map.of());
        ssh.closeInput();
        Deadline deadline = Deadline.after(Duration.ofSeconds(30));
        OptionalInt exitCode = ssh.await(deadline);
        if (exitCode.isEmpty()) {
            ssh.kill();
            throw new RemoteException(Kind.UNREACHABLE, "ssh did not finish reading its configuration for " + address);
        }
        if (exitCode.getAsInt() != 0) {
            throw new RemoteException(
                    Kind.CONFIGURATION,
                    "ssh refuses the settings for " + address + ": "
                            + SshErrors.gist(ssh.stderr().all(deadline)));
        }
        return parse(ssh.stdout().all(deadline));
    }
}
