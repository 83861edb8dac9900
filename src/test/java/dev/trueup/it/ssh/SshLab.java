package dev.trueup.it.ssh;

import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Program;
import dev.trueup.remote.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The two hosts of {@link SshIT}, and the keys, agents and ssh_config files that reach them. */
final class SshLab implements AutoCloseable {
    static final String PASSWORD = " pä$s 'w\\\"ord";

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Path folder;
    private final List<Process> agents = new ArrayList<>();
    private final Path userKey;
    private final Path jumpKey;
    private final Path authority;
    private final TestLab hosts;
    private final String proxyCommand;

    SshLab(TestLab hosts, Path folder) throws IOException {
        this.hosts = hosts;
        this.folder = folder;
        proxyCommand = Files.readAllLines(hosts.lab().sshConfig()).stream()
                .filter(line -> line.contains("ProxyCommand"))
                .findFirst()
                .orElseThrow();
        userKey = newKey("user");
        jumpKey = newKey("jump");
        authority = newKey("authority");
        gate().run(variable("KEY", publicKey(jumpKey)) + Resources.text(SshLab.class, "set-up-gate.sh"));
        node().run(variable("KEY", publicKey(userKey))
                + variable("CA", publicKey(authority))
                + variable("PASSWORD", PASSWORD)
                + Resources.text(SshLab.class, "set-up-node.sh"));
    }

    LabHost gate() {
        return hosts.host("gate");
    }

    LabHost node() {
        return hosts.host("node");
    }

    Path userKey() {
        return userKey;
    }

    Path jumpKey() {
        return jumpKey;
    }

    Login jump() {
        return new Login(gate().address()).user("jump").port(2222).key(jumpKey);
    }

    /** A login at the node through the bastion, without credentials as yet. */
    Login node(String user) {
        return new Login(node().address()).user(user).via(jump());
    }

    /** An ssh_config with these settings first, whose connections start inside the lab's network. */
    Path config(String settings) {
        return write(settings + "\nHost *\n" + proxyCommand + "\n" + isolation());
    }

    Path write(String text) {
        try {
            return Files.writeString(Files.createTempFile(folder, "file", ""), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path newKey(String name) {
        Path key = folder.resolve(name);
        local("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key.toString());
        return key;
    }

    Path encryptedCopy(Path key) {
        local("cp", "-p", key.toString(), key + ".encrypted");
        local("ssh-keygen", "-q", "-p", "-N", "passphrase", "-f", key + ".encrypted");
        return Path.of(key + ".encrypted");
    }

    /** The certificate gets a name that ssh would not find by itself. */
    Path certify(Path key, String user) {
        local("ssh-keygen", "-q", "-s", authority.toString(), "-I", "test", "-n", user, key + ".pub");
        local("mv", key + "-cert.pub", key + ".signed");
        return Path.of(key + ".signed");
    }

    Path startAgent(Path... keys) {
        Path socket = folder.resolve("agent" + agents.size());
        agents.add(Program.of("ssh-agent", "-D", "-a", socket.toString()).start());
        Await.until("the agent", PATIENCE, () -> Files.exists(socket));
        for (Path key : keys) {
            local("env", "SSH_AUTH_SOCK=" + socket, "ssh-add", key.toString());
        }
        return socket;
    }

    /** A JVM inside the lab's network, which connects to the bastion directly, as root. */
    Process startDoomedClient() {
        List<String> command = new ArrayList<>(hosts.lab().networkPrefix());
        command.addAll(
                List.of(System.getProperty("java.home") + "/bin/java", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(
                DoomedClient.class.getName(),
                gate().address(),
                hosts.lab().bastionKey().toString(),
                write(isolation()).toString()));
        return Program.of(command, List.of())
                .env(Map.of("XDG_STATE_HOME", folder, "XDG_RUNTIME_DIR", "/tmp"))
                .start();
    }

    long gateLogged(String pattern) {
        return logged(gate(), pattern);
    }

    long nodeLogged(String pattern) {
        return logged(node(), pattern);
    }

    /** The arguments of every process that the machine sees, which includes those of the hosts. */
    static String allCommandLines() throws IOException {
        StringBuilder all = new StringBuilder();
        try (DirectoryStream<Path> processes = Files.newDirectoryStream(Path.of("/proc"), "[0-9]*")) {
            for (Path process : processes) {
                try {
                    all.append(new String(Files.readAllBytes(process.resolve("cmdline")), StandardCharsets.UTF_8));
                } catch (IOException _) {
                    // It has ended.
                }
            }
        }
        return all.toString();
    }

    static void await(LabHost host, String condition) {
        Await.until(condition, PATIENCE, () -> host.exec(condition).succeeded());
    }

    @Override
    public void close() {
        agents.forEach(Process::destroy);
    }

    /** Keeps the tests away from the user's own agent and known hosts. */
    private String isolation() {
        return "IdentityAgent none\nUserKnownHostsFile " + folder.resolve("known_hosts") + "\n";
    }

    private static long logged(LabHost host, String pattern) {
        return host.run("journalctl --sync; journalctl")
                .lines()
                .filter(Pattern.compile(pattern).asPredicate())
                .count();
    }

    private static String publicKey(Path key) throws IOException {
        return Files.readString(Path.of(key + ".pub")).strip();
    }

    private static String variable(String name, String value) {
        String encoded = Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8));
        return name + "=$(echo " + encoded + " | base64 -d)\n";
    }

    private static void local(String... command) {
        Program.of(command).run().orFail("run " + command[0]);
    }
}
