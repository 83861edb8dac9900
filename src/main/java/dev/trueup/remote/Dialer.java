package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import dev.trueup.spec.Secret;
import dev.trueup.spec.SshLogin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts masters. Each bastion gets one, shared by all the hosts behind it, so it sees a single login. */
final class Dialer implements AutoCloseable {
    private static final int LONGEST_CHAIN = 10;
    private static final Pattern WITHOUT_FORCED_ASKPASS = Pattern.compile("OpenSSH_([1-7]\\.|8\\.[0-3])");

    private final Optional<Secret> fallbackPassword;
    private final RunLog log;
    private final Map<Hop, Link<Master>> bastions = new ConcurrentHashMap<>();
    private final Link<Client> client = new Link<>(Client::find, _ -> true);
    private final Semaphore handshakes = new Semaphore(64, true);
    // A ProxyCommand may hide a bastion, whose sshd by default drops logins beyond 10 at a time.
    private final Semaphore proxiedHandshakes = new Semaphore(8, true);
    private @Nullable Workspace workspace;
    private boolean closed;

    private record Client(SshConfig builtIn, boolean forcesAskpass) {
        static Client find() {
            Child version = new Child(List.of("ssh", "-V"), Map.of());
            SshConfig builtIn = SshConfig.builtIn();
            String text = version.stderr().all(Deadline.after(Duration.ofSeconds(10)));
            return new Client(builtIn, !WITHOUT_FORCED_ASKPASS.matcher(text).find());
        }
    }

    /** A hop with its ssh_config resolved and the hop before it logged in. */
    private record Route(String who, Hop hop, SshConfig config, Optional<Master> via) {
        boolean userProxy() {
            return via.isEmpty() && config.find("proxycommand").isPresent();
        }
    }

    Dialer(Optional<Secret> fallbackPassword, RunLog log) {
        this.fallbackPassword = fallbackPassword;
        this.log = log;
    }

    /** Logs in and starts the command, whose input is the master's. */
    Master dial(String name, Hop hop, String command) {
        return dial(name, hop, Optional.of(command), List.of());
    }

    private Master dial(String name, Hop hop, Optional<String> command, List<Hop> behind) {
        SshConfig config = SshConfig.of(hop);
        String who = "%s (%s@%s:%s)".formatted(name, config.get("user"), config.get("hostname"), config.get("port"));
        checkFiles(who, hop.login());
        List<Hop> chain = Stream.concat(behind.stream(), Stream.of(hop)).toList();
        Optional<Master> via =
                hop.via().or(() -> config.find("proxyjump").map(hop::jump)).map(next -> bastion(next, chain));
        Route route = new Route(who, hop, config, via);
        Semaphore limit = route.userProxy() ? proxiedHandshakes : handshakes;
        limit.acquireUninterruptibly();
        try {
            return logIn(route, command, true);
        } finally {
            limit.release();
        }
    }

    private Master bastion(Hop hop, List<Hop> behind) {
        String name = "bastion " + hop.address();
        if (behind.contains(hop) || behind.size() > LONGEST_CHAIN) {
            throw SshErrors.error(Kind.CONFIGURATION, name, "ProxyJump in ssh_config leads in a circle");
        }
        Supplier<Master> connect = () -> dial(name, hop, Optional.empty(), behind);
        return bastions.computeIfAbsent(
                        hop, _ -> new Link<>(connect, master -> master.process().isAlive()))
                .get();
    }

    private Master logIn(Route route, Optional<String> command, boolean offerKeys) {
        Optional<Secret> password = route.hop().login().password().or(() -> fallbackPassword);
        if (password.filter(secret -> secret.reveal().contains("\n")).isPresent()) {
            throw SshErrors.error(Kind.CONFIGURATION, route.who(), "the SSH password holds a line break");
        }
        if (password.isPresent() && !client.get().forcesAskpass()) {
            throw SshErrors.error(
                    Kind.CONFIGURATION, route.who(), "password logins need OpenSSH 8.4 or later on this machine");
        }
        int saidBefore =
                route.via().map(via -> via.process().stderr().soFar().length()).orElse(0);
        Master master = start(route, command, offerKeys, password.isPresent());
        Handshake handshake = new Handshake(master, password, route.userProxy());
        if (handshake.complete()) {
            log.note("logged in to " + route.who() + "\n"
                    + master.process().stderr().soFar());
            return master;
        }
        log.note("ssh gave up on " + route.who() + "\n" + handshake.stderr());
        if (offerKeys && handshake.keysCrowdedOutPassword()) {
            return logIn(route, command, false);
        }
        if (route.via().isPresent() && handshake.stderr().contains("forwarding request failed")) {
            Master via = route.via().get();
            String said = via.process().stderr().all(Deadline.after(Duration.ofMillis(100)));
            throw SshErrors.ofForwarding(route.who(), via.who(), said.substring(saidBefore));
        }
        throw handshake.failure();
    }

    private Master start(Route route, Optional<String> command, boolean offerKeys, boolean hasPassword) {
        Workspace folder = workspace();
        Path socket = folder.newSocket();
        Map<String, String> environment = new HashMap<>(Map.of(
                "SSH_ASKPASS", folder.askpass().toString(), "SSH_ASKPASS_REQUIRE", "force", SshOptions.DOLLAR, "$"));
        List<String> arguments = new ArrayList<>(List.of("ssh", "-T", "-S", socket.toString()));
        arguments.add("-oBatchMode=" + (client.get().forcesAskpass() ? "no" : "yes"));
        if (!hasPassword) {
            arguments.addAll(List.of("-oPasswordAuthentication=no", "-oKbdInteractiveAuthentication=no"));
        }
        if (!offerKeys) {
            arguments.add("-oPubkeyAuthentication=no");
        }
        route.via().ifPresent(via -> {
            arguments.addAll(List.of("-oProxyCommand=" + via.proxyTo(route.config()), "-oProxyUseFdpass=no"));
            environment.put("SHELL", "/bin/sh");
        });
        if (command.isEmpty()) {
            // A bastion need not grant a shell.
            arguments.add("-N");
        }
        arguments.addAll(SshOptions.of(route.hop(), route.config(), client.get().builtIn()));
        arguments.addAll(List.of("--", route.hop().address()));
        log.note("connecting to " + route.who() + ": " + String.join(" ", arguments));
        command.ifPresent(arguments::add);
        return new Master(route.who(), folder.startMaster(arguments, environment), socket);
    }

    /** ssh would pass over these faults with a warning at most. */
    private static void checkFiles(String who, SshLogin login) {
        for (Path file : Stream.concat(login.key().stream(), login.certificate().stream())
                .toList()) {
            if (!Files.isReadable(file) || Files.isDirectory(file)) {
                throw SshErrors.error(
                        Kind.CONFIGURATION, who, "cannot read " + file + ". Check the key's path and mode");
            }
        }
        Optional<Path> folder =
                login.knownHosts().map(file -> file.toAbsolutePath().getParent());
        try {
            if (folder.isPresent() && !Files.isDirectory(folder.get())) {
                Files.createDirectories(folder.get());
            }
        } catch (IOException _) {
            throw SshErrors.error(Kind.CONFIGURATION, who, "cannot create " + folder.get() + " for the known hosts");
        }
    }

    private synchronized Workspace workspace() {
        if (closed) {
            throw new RemoteException(Kind.CONFIGURATION, "the connections are closed");
        }
        if (workspace == null) {
            workspace = new Workspace();
        }
        return workspace;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (workspace != null) {
            workspace.close();
        }
    }
}
