package dev.trueup.it.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.HostOptions;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Masker;
import dev.trueup.remote.Passwords;
import dev.trueup.remote.RemoteException.Kind;
import dev.trueup.remote.Result;
import dev.trueup.remote.RunLog;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.remote.SshFleet;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The SSH layer against real sshd: a strict bastion, and a node behind it. */
class SshIT {
    private static final Duration AMPLE = Duration.ofMinutes(2);
    private static final Script WHO = script("echo \"$(id -u) ${https_proxy-}\"");
    private static final Result ROOT = new Result(0, "0 \n", "");

    @AutoClose
    static TestLab hosts =
            TestLab.of(HostOptions.bastion("gate"), HostOptions.worker("node").with(HostOptions.Trait.BEHIND_BASTION));

    private static SshLab lab;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private RunLog log;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        lab = new SshLab(hosts, folder);
    }

    @AfterAll
    static void stop() {
        lab.close();
    }

    @BeforeEach
    void openLog() {
        log = RunLog.open("test", new Masker());
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        log.close();
        Files.delete(log.path());
    }

    @Nested
    class Logins {
        @Test
        void manyHostsShareOneLoginAtTheBastion() {
            Path config = lab.config("");
            List<HostSpec> many = IntStream.range(0, 8)
                    .mapToObj(i -> lab.node("free").key(lab.userKey()).host("h" + i, config))
                    .toList();
            Fleet fleet = fleet(many, Optional.empty(), Optional.empty());
            long before = lab.gateLogged("Accepted publickey for jump");

            assertThat(inParallel(8, i -> fleet.shell("h" + i).connect()))
                    .containsOnly(lab.node().address());
            assertThat(lab.gateLogged("Accepted publickey for jump")).isEqualTo(before + 1);
        }

        @Test
        void eachBastionOfAChainHasItsOwnCredentials() {
            Login inner = new Login(lab.node().address()).user("outsider").password(SshLab.PASSWORD);
            Login host = new Login("127.0.0.1")
                    .user("free")
                    .key(lab.userKey())
                    .via(lab.jump())
                    .via(inner);

            assertThat(shell(host).connect()).isEqualTo("127.0.0.1");
        }

        @Test
        void aNamedKeyIsTheOnlyOneOfferedWhateverTheConfigAndTheAgentHold() {
            Path other = lab.newKey("other");
            Path agent = lab.startAgent(other);
            Path config = lab.config("IdentityFile " + other + "\nIdentityAgent " + agent);

            assertThat(shell(lab.node("free").key(lab.userKey()), config).read(WHO, AMPLE))
                    .isEqualTo(ROOT);
        }

        @Test
        void aCertificateAndOddPathsWork() {
            Path key = lab.newKey("a \"b\" %h ${HOME} 'c'");
            Path knownHosts = key.resolveSibling("new %d folder/known hosts");

            Shell shell = shell(lab.node("free")
                    .key(key)
                    .certificate(lab.certify(key, "free"))
                    .knownHosts(knownHosts));

            assertThat(shell.read(WHO, AMPLE)).isEqualTo(ROOT);
            assertThat(knownHosts).content().contains("ssh-ed25519");
        }

        @Test
        void anAgentSuppliesTheKey() {
            assertThat(shell(lab.node("free").agent(lab.startAgent(lab.userKey())))
                            .read(WHO, AMPLE))
                    .isEqualTo(ROOT);
        }

        @Test
        void aPasswordGetsItsTurnAfterTooManyKeys() {
            Path agent = lab.startAgent(lab.newKey("k1"), lab.newKey("k2"), lab.newKey("k3"));

            assertThat(shell(lab.node("free").agent(agent).password(SshLab.PASSWORD))
                            .read(WHO, AMPLE))
                    .isEqualTo(ROOT);
        }

        @Test
        void anAliasWithProxyJumpWorksDespiteSettingsForInteractiveUse() {
            assertThat(shell(new Login("alias"), aliases("""
                    RemoteCommand tmux
                    RequestTTY force
                    ControlMaster auto
                    ControlPath /nonexistent/%C
                    ControlPersist 10m
                    SessionType none
                    StdinNull yes
                    ForkAfterAuthentication yes
                    RemoteForward 22 localhost:22
                    ExitOnForwardFailure yes
                    LogLevel QUIET
                    """)).read(WHO, AMPLE)).isEqualTo(ROOT);
        }

        @Test
        void aChangedKeyIsRefusedOnEveryHopEvenWhenTheConfigIsLax() throws IOException {
            String wrong = Files.readString(Path.of(lab.userKey() + ".pub"));
            Path ofNode = lab.write(lab.node().address() + " " + wrong);
            Path ofGate = lab.write("[" + lab.gate().address() + "]:2222 " + wrong);
            String lax = "StrictHostKeyChecking no\nUserKnownHostsFile ";

            assertFails(
                    shell(new Login("alias"), aliases(lax + ofNode)),
                    Kind.HOST_KEY,
                    "host (free@",
                    "line 1 of " + ofNode);
            assertFails(shell(new Login("alias"), aliases(lax + ofGate)), Kind.HOST_KEY, "bastion gate", "has changed");
        }

        @Test
        void aWrongPasswordIsTriedOnce() {
            Shell shell = shell(lab.node("narrow").password("wrong"));

            assertFails(shell, Kind.AUTHENTICATION, "password was refused");
            assertFails(shell, Kind.AUTHENTICATION, "password was refused");
            assertThat(lab.nodeLogged("(Failed password|Authentication failure) for narrow"))
                    .isEqualTo(1);
        }

        @Test
        void failuresNameTheirHopAndRemedy() {
            Login free = new Login(lab.node().address()).user("free").key(lab.userKey());

            assertFails(shell(lab.node("free")), Kind.AUTHENTICATION, "--ask-pass", "TRUEUP_SSH_PASSWORD");
            assertFails(shell(lab.node("free").key(lab.encryptedCopy(lab.userKey()))), Kind.AUTHENTICATION, "ssh-add");
            assertFails(shell(lab.node("free").key(Path.of("/no/key"))), Kind.CONFIGURATION, "/no/key");
            assertFails(shell(lab.node("expired").key(lab.userKey())), Kind.AUTHENTICATION, "expired");
            assertFails(shell(lab.node("free").port(23)), Kind.UNREACHABLE, "bastion", "Connection refused");
            assertFails(shell(free.via(lab.jump().user("barred"))), Kind.CONFIGURATION, "forbids forwarding");
            assertFails(shell(new Login("w").via(lab.jump().key(lab.userKey()))), Kind.AUTHENTICATION, "bastion ");
            assertFails(shell(lab.jump()), Kind.CONFIGURATION, "runs no commands");
            assertFails(shell(lab.jump(), lab.config("Nonsense yes")), Kind.CONFIGURATION, "nonsense");
        }

        private Path aliases(String forAll) {
            return lab.config(forAll
                    + """

                    Host alias
                      HostName %s
                      User free
                      IdentityFile %s
                      ProxyJump jump@gate:2222
                    Host gate
                      HostName %s
                      IdentityFile %s
                    """.formatted(
                            lab.node().address(), lab.userKey(), lab.gate().address(), lab.jumpKey()));
        }
    }

    @Nested
    class Sudo {
        @Test
        void passwordsAndSecretsShowInNoArgumentsLogOrJournal() throws IOException {
            HostSpec host = lab.node("asked").host("host", lab.config(""));
            Shell shell = fleet(List.of(host), Optional.of(SshLab.PASSWORD), Optional.empty())
                    .shell("host");
            Script script = script("""
                    echo "$word"; echo "$word" >&2; touch /run/waiting
                    until [ -e /run/seen ]; do sleep 0.1; done""").with("word", new Secret("s3same"));

            CompletableFuture<Result> step = inBackground(() -> shell.change(script, AMPLE));
            SshLab.await(lab.node(), "test -e /run/waiting");
            String exposed =
                    SshLab.allCommandLines() + lab.node().run("systemctl show 'trueup-step-*'; touch /run/seen");

            assertThat(step.join()).isEqualTo(new Result(0, "s3same\n", "s3same\n"));
            assertThat(exposed + lab.node().run("journalctl") + Files.readString(log.path()))
                    .contains("Id=trueup-step-test-", "ControlMaster=yes")
                    .doesNotContain("s3same", SshLab.PASSWORD);
        }

        @Test
        void aWrongPasswordIsTriedOnce() {
            HostSpec host = lab.node("asked").key(lab.userKey()).host("host", lab.config(""));
            Shell shell = fleet(List.of(host), Optional.of(SshLab.PASSWORD), Optional.of("wrong"))
                    .shell("host");

            assertFails(shell, Kind.SUDO, "refused the password");
            assertFails(shell, Kind.SUDO, "refused the password");
            assertThat(lab.nodeLogged("incorrect password attempt")).isEqualTo(1);
            assertThat(lab.nodeLogged("asked : 1 incorrect password attempt")).isEqualTo(1);
        }

        @Test
        void refusalsAreExplained() {
            assertFails(shell(lab.node("asked").key(lab.userKey())), Kind.SUDO, "--ask-become-pass");
            assertFails(shell(lab.node("outsider").password(SshLab.PASSWORD)), Kind.SUDO, "sudoers");
            assertFails(shell(lab.node("seated").key(lab.userKey())), Kind.SUDO, "requiretty");
            lab.node().run("mv /usr/bin/sudo /usr/bin/sudo.away");
            opened.push(() -> lab.node().run("mv /usr/bin/sudo.away /usr/bin/sudo"));
            assertFails(shell(lab.node("free").key(lab.userKey())), Kind.SUDO, "not installed");
        }
    }

    @Nested
    class Commands {
        private Shell shell;

        @BeforeEach
        void logIn() {
            shell = shell(lab.node("asked").password(SshLab.PASSWORD));
        }

        @Test
        void aScriptsOwn255IsAResult() {
            Script script =
                    script("printf %s \"$text\"; cat; umask >&2; exit 255").with("text", "it's\n$(é)");
            Result expected = new Result(255, "it's\n$(é)", "0022\n");

            assertThat(List.of(shell.read(script, AMPLE), shell.change(script, AMPLE)))
                    .containsOnly(expected);
        }

        @Test
        void theDeadlineEndsAllOfAScriptAndKeepsItsOutput() {
            Script script = script("echo so far; (trap '' TERM; sleep 777) & sleep 777");
            Duration deadline = Duration.ofSeconds(3);

            assertThat(List.of(shell.read(script, deadline), shell.change(script, deadline)))
                    .containsOnly(new Result(Result.TIMED_OUT, "so far\n", ""));
            SshLab.await(lab.node(), "! pgrep -x sleep && test -z \"$(ls -A /run/trueup)\"");
        }

        @Test
        void aStepMayRestartSystemd() {
            assertThat(shell.change(script("systemctl daemon-reexec; sleep 1; echo done"), AMPLE))
                    .isEqualTo(new Result(0, "done\n", ""));
        }

        @Test
        void aFileArrivesByteForByte(@TempDir Path folder) throws Exception {
            byte[] bytes = new byte[30_000_000];
            new Random(1).nextBytes(bytes);
            String digest = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));

            Result result = shell.feed(script("sha256sum"), Files.write(folder.resolve("file"), bytes), AMPLE);

            assertThat(result.stdout()).startsWith(digest);
        }

        @Test
        void aSessionTalksLineByLine() {
            try (Shell.Session session = shell.open(script("read -r line; echo; printf 'got %s' \"$line\""))) {
                assertThat(session.readLine(Duration.ZERO)).isEmpty();
                assertThat(session.writeLine("this")).isTrue();
                assertThat(session.readLine(AMPLE)).contains("");
                assertThat(session.readLine(AMPLE)).contains("got this");
                assertThat(session.readLine(AMPLE)).isEmpty();
                assertThat(session.writeLine("more")).isFalse();
            }
        }

        @ParameterizedTest
        @ValueSource(strings = {"free", "narrow"})
        void callsBeyondMaxSessionsWaitTheirTurn(String user) {
            Shell busy = shell(lab.node(user).key(lab.userKey()));

            assertThat(inParallel(25, _ -> busy.read(WHO, AMPLE))).containsOnly(ROOT);
        }

        @Test
        void aPowerCutIsUnreachableAndTheHostIsUsableAfterItsBoot() {
            CompletableFuture<Result> step =
                    inBackground(() -> shell.read(script("touch /run/busy; sleep 600"), AMPLE));
            SshLab.await(lab.node(), "test -e /run/busy");
            // With the link down first, the dying host says no goodbye.
            lab.node().run("ip link set eth0 down");
            lab.node().powerCut();
            try {
                assertThatThrownBy(step::join)
                        .cause()
                        .hasFieldOrPropertyWithValue("kind", Kind.UNREACHABLE)
                        .hasMessageContaining("lost");
                assertFails(shell, Kind.UNREACHABLE, "host (asked@");
            } finally {
                lab.node().boot();
            }
            assertThat(shell.read(WHO, AMPLE)).isEqualTo(ROOT);
        }
    }

    @Test
    void aKilledClientLeavesOnlyItsStepWhichFinishesAndClearsUp() throws Exception {
        Process client = lab.startDoomedClient();
        opened.push(client::destroyForcibly);
        SshLab.await(lab.gate(), "test -e /run/started");
        List<ProcessHandle> helpers = client.descendants().toList();

        client.destroyForcibly().waitFor();

        SshLab.await(lab.gate(), "test -e /run/session-ended");
        Await.until(
                "the client's processes to end",
                AMPLE,
                () -> helpers.stream()
                        .allMatch(helper -> helper.info().command().isEmpty()));
        assertThat(helpers).isNotEmpty();
        assertThat(Path.of("/tmp")).isDirectoryNotContaining("glob:**/trueup-ssh-" + client.pid() + "-*");
        assertThat(lab.gate().run("systemctl list-units 'trueup-step-*'; touch /run/go"))
                .contains("trueup-step-test-");
        SshLab.await(lab.gate(), "test -e /run/finished && test -z \"$(ls -A /run/trueup)\"");
    }

    static Script script(String body) {
        return new Script("test", body, Map.of(), Map.of(), false);
    }

    private Shell shell(Login login) {
        return shell(login, lab.config(""));
    }

    private Shell shell(Login login, Path config) {
        return fleet(List.of(login.host("host", config)), Optional.empty(), Optional.empty())
                .shell("host");
    }

    private Fleet fleet(List<HostSpec> specs, Optional<String> login, Optional<String> become) {
        Fleet fleet = new SshFleet(specs, new Passwords(login.map(Secret::new), become.map(Secret::new)), log);
        opened.push(fleet);
        return fleet;
    }

    private static void assertFails(Shell shell, Kind kind, String... says) {
        assertThatThrownBy(shell::connect).hasMessageContainingAll(says).hasFieldOrPropertyWithValue("kind", kind);
    }

    private static <T> List<T> inParallel(int count, Function<Integer, T> task) {
        List<CompletableFuture<T>> results = IntStream.range(0, count)
                .mapToObj(i -> inBackground(() -> task.apply(i)))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, Thread::startVirtualThread);
    }
}
