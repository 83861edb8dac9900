package dev.trueup.remote;

import dev.trueup.spec.SshLogin;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The arguments of a master: the file's login and trueup's needs, on top of the user's ssh_config. */
final class SshOptions {
    /** With the environment that gives it a "$", this lets a path hold "${", for which ssh has no escape. */
    static final String DOLLAR = "TRUEUP_DOLLAR";

    private static final List<String> ALWAYS = List.of(
            "ControlMaster=yes",
            "ControlPersist=no",
            "RemoteCommand=none",
            "ClearAllForwardings=yes",
            "PermitLocalCommand=no",
            "ForwardAgent=no",
            "ForwardX11=no",
            "Tunnel=no",
            "AddKeysToAgent=no",
            "LogLevel=INFO",
            "NoHostAuthenticationForLocalhost=no",
            "NumberOfPasswordPrompts=1",
            "ConnectionAttempts=1",
            "ServerAliveInterval=3",
            "ServerAliveCountMax=4");
    private static final Map<String, String> WHERE_KNOWN = Map.of(
            "sessiontype", "default", "stdinnull", "no", "forkafterauthentication", "no", "channeltimeout", "none");
    private static final Pattern NOT_REPLAYED = Pattern.compile(
            "host|user|port|identityfile|certificatefile|proxyjump|sendenv|setenv|controlpath|.*forward|canonical.*");
    private static final Pattern ONE_PATH = Pattern.compile("identityagent|.*provider|revokedhostkeys|xauthlocation");

    private final Hop hop;
    private final SshConfig config;
    private final SshConfig builtIn;
    private final List<String> arguments = new ArrayList<>();

    private SshOptions(Hop hop, SshConfig config, SshConfig builtIn) {
        this.hop = hop;
        this.config = config;
        this.builtIn = builtIn;
    }

    /** The first value of an option wins, so whatever must override these goes before them. */
    static List<String> of(Hop hop, SshConfig config, SshConfig builtIn) {
        SshOptions options = new SshOptions(hop, config, builtIn);
        options.arguments.addAll(identify(hop));
        options.session();
        options.hostKeys();
        options.credentials();
        options.userConfig();
        return options.arguments;
    }

    static List<String> identify(Hop hop) {
        List<String> arguments = new ArrayList<>();
        hop.login().user().ifPresent(user -> arguments.addAll(List.of("-l", user)));
        hop.login().port().ifPresent(port -> arguments.addAll(List.of("-p", port.toString())));
        return arguments;
    }

    /** A client that uses a master, and fails rather than connect by itself when that is gone. */
    static List<String> through(Path socket) {
        return List.of("ssh", "-F", "/dev/null", "-S", socket.toString(), "-oProxyCommand=false", "-oBatchMode=yes");
    }

    private void session() {
        ALWAYS.forEach(this::set);
        WHERE_KNOWN.forEach((name, value) -> {
            if (chosen(name)) {
                set(name + "=" + value);
            }
        });
        if (config.find("connecttimeout").isEmpty()) {
            set("ConnectTimeout=10");
        }
        if (!chosen("ciphers")) {
            set(Arrays.stream(builtIn.get("ciphers").split(","))
                    .sorted(Comparator.comparing(cipher -> !cipher.contains("-gcm")))
                    .collect(Collectors.joining(",", "Ciphers=", "")));
        }
    }

    private void hostKeys() {
        boolean strict = List.of("true", "yes").contains(config.get("stricthostkeychecking"));
        set("StrictHostKeyChecking=" + (strict ? "yes" : "accept-new"));
        hop.login().knownHosts().ifPresent(file -> set("UserKnownHostsFile=" + path(file)));
        if (List.of("", "/dev/null").contains(config.get("userknownhostsfile"))) {
            set("UserKnownHostsFile=~/.ssh/known_hosts");
        }
    }

    private void credentials() {
        SshLogin login = hop.login();
        login.key().ifPresent(key -> {
            set("IdentityFile=" + path(key));
            set("IdentitiesOnly=yes");
        });
        login.certificate().ifPresent(certificate -> set("CertificateFile=" + path(certificate)));
        login.agent().ifPresent(agent -> set("IdentityAgent=" + (agent.equals("none") ? agent : path(Path.of(agent)))));
    }

    /** ssh adds the keys of ssh_config to a named one, and may offer them first; so then it gets all but those. */
    private void userConfig() {
        if (hop.login().key().isEmpty() || !(chosen("identityfile") || chosen("certificatefile"))) {
            hop.config().ifPresent(file -> arguments.addAll(List.of("-F", file.toString())));
            return;
        }
        arguments.addAll(List.of("-F", "/dev/null"));
        set("HostName=" + config.get("hostname").replace("%", "%%"));
        set("User=" + quoted(config.get("user")));
        set("Port=" + config.get("port"));
        config.settings().forEach((name, values) -> {
            if (chosen(name) && !NOT_REPLAYED.matcher(name).matches()) {
                values.forEach(value -> set(name + "=" + replayed(name, value)));
            }
        });
        if (hop.login().certificate().isEmpty()) {
            config.all("certificatefile").forEach(file -> set("CertificateFile=" + quoted(file)));
        }
    }

    private static String replayed(String name, String value) {
        if (name.endsWith("knownhostsfile")) {
            return Arrays.stream(value.split(" (?=[/~])"))
                    .map(SshOptions::quoted)
                    .collect(Collectors.joining(" "));
        }
        return ONE_PATH.matcher(name).matches() ? quoted(value) : value;
    }

    private boolean chosen(String name) {
        return !config.all(name).equals(builtIn.all(name));
    }

    private void set(String option) {
        arguments.add("-o" + option);
    }

    private static String path(Path file) {
        return quoted(file.toAbsolutePath().toString().replace("%", "%%").replace("${", "${" + DOLLAR + "}{"));
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
