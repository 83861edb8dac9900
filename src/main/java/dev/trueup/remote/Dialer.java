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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts masters. Each bastion gets one, shared by all the hosts behind it, so it sees a single login. */
final class Dialer implements AutoCloseable {
    private static final Pattern WITHOUT_FORCED_ASKPASS = Pattern.compile("OpenSSH_([1-7]\\.|8\\.[0-3])");

    private final Optional<Secret> fallbackPassword;
    private final RunLog log;
    private final Map<Hop, Link<Master>> bastions = new ConcurrentHashMap<>();
    private final Map<Hop, SshConfig> configs = new ConcurrentHashMap<>();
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

    Dialer(Optional<Secret> fallbackPassword, RunLog log) {
        this.fallbackPassword = fallbackPassword;
        this.log = log;
    }

    /** Logs in and starts the command, whose input is the master's. */
    Master dial(String name, Hop hop, String command) {
        return dial(Route.to(name, hop, next -> configs.computeIfAbsent(next, SshConfig::of)), Optional.of(command));
    }

    private Master dial(Route route, Optional<String> command) {
        checkFiles(route.who(), route.hop().login());
        Optional<Master> via = route.via().map(this::bastion);
        Semaphore limit = route.userProxy() ? proxiedHandshakes : handshakes;
        limit.acquireUninterruptibly();
        try {
            return logIn(route, via, command, true);
        } finally {
            limit.release();
        }
    }

    private Master bastion(Route route) {
        return bastions.computeIfAbsent(
                        route.hop(), _ -> new Link<>(() -> dial(route, Optional.empty()), Master::isAlive))
                .get();
    }

    private Master logIn(Route route, Optional<Master> via, Optional<String> command, boolean offerKeys) {
        Optional<Secret> password = route.hop().login().password().or(() -> fallbackPassword);
        if (password.filter(secret -> secret.reveal().contains("\n")).isPresent()) {
            throw SshErrors.error(Kind.CONFIGURATION, route.who(), "the SSH password holds a line break");
        }
        if (password.isPresent() && !client.get().forcesAskpass()) {
            throw SshErrors.error(
                    Kind.CONFIGURATION, route.who(), "password logins need OpenSSH 8.4 or later on this machine");
        }
        int saidBefore =
                via.map(bastion -> bastion.process().stderr().soFar().length()).orElse(0);
        Master master = start(route, via, command, offerKeys, password.isPresent());
        Handshake handshake = new Handshake(master, password, route.userProxy());
        if (handshake.complete()) {
            log.note("logged in to " + route.who() + "\n"
                    + master.process().stderr().soFar());
            return master;
        }
        log.note("ssh gave up on " + route.who() + "\n" + handshake.stderr());
        if (offerKeys && handshake.keysCrowdedOutPassword()) {
            return logIn(route, via, command, false);
        }
        if (via.isPresent() && handshake.stderr().contains("forwarding request failed")) {
            Master bastion = via.get();
            String said = bastion.process().stderr().all(Deadline.after(Duration.ofMillis(100)));
            throw SshErrors.ofForwarding(route.who(), bastion.who(), said.substring(saidBefore));
        }
        throw handshake.failure();
    }

    private Master start(
            Route route, Optional<Master> via, Optional<String> command, boolean offerKeys, boolean hasPassword) {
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
        via.ifPresent(bastion -> {
            arguments.addAll(List.of("-oProxyCommand=" + bastion.proxyTo(route.config()), "-oProxyUseFdpass=no"));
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
