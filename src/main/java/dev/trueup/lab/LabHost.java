package dev.trueup.lab;

import dev.trueup.lab.HostOptions.Trait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.json.JsonMapper;

/** One host of a lab: a container that boots systemd from a disk of its own. */
public final class LabHost {
    private static final Duration BOOT_LIMIT = Duration.ofMinutes(2);
    private static final Pattern SSH_LISTENER = Pattern.compile(":0016 0{8}:0000 0A");

    private final Lab lab;
    private final HostOptions options;
    private final int number;

    /** {@code number} ends each of the host's addresses. */
    LabHost(Lab lab, HostOptions options, int number) {
        this.lab = lab;
        this.options = options;
        this.number = number;
    }

    public String name() {
        return options.name();
    }

    public HostOptions options() {
        return options;
    }

    public String address() {
        return "10.77.0." + number;
    }

    /** Only a host with {@link Trait#IPV6} answers there. */
    public String ipv6Address() {
        return "fd77::" + number;
    }

    /** A shell script as root on the host, without SSH. */
    public Program shell(String script) {
        return Program.of(runc(), "exec", id(), "sh", "-c", script);
    }

    public Output exec(String script) {
        return shell(script).run();
    }

    /** The script's standard output. It runs under {@code set -e}, and a failure throws. */
    public String run(String script) {
        return exec("set -e\n" + script).orFail("run a script on " + name());
    }

    public boolean isRunning() {
        return pid().isPresent();
    }

    /** Starts the host unless it runs, and waits until it takes SSH logins. */
    public void boot() {
        if (!isRunning()) {
            powerCut();
            String config = ContainerConfig.render(
                    id(),
                    options.hostname(),
                    directory().resolve("disk/var"),
                    Machine.capabilityBounds(),
                    Machine.hasCgroupV2());
            LabFiles.write(directory().resolve("config.json"), config);
            script(List.of("unshare", "--mount", "--"), "host-boot.sh")
                    .env(Map.of("BASE", base()))
                    .env(Map.of("SECOND_NETWORK", options.has(Trait.SECOND_NETWORK)))
                    .env(Map.of("IPV6", options.has(Trait.IPV6)))
                    .env(Map.of("BEHIND_BASTION", options.has(Trait.BEHIND_BASTION)))
                    .run()
                    .orFail("boot " + name());
        }
        Path process = process();
        Await.until(
                "sshd on " + name(),
                BOOT_LIMIT,
                () -> takesLogins(process),
                () -> exec("journalctl -n 20").stdout());
    }

    /** Every process dies at once. The disk stays, with all that was written to it. */
    public void powerCut() {
        script(List.of(), "host-cut.sh").run().orFail("stop " + name());
    }

    /** An orderly shutdown, and a boot. */
    public void reboot() {
        Path process = process();
        // The shutdown may end this very command, so its exit code means nothing.
        exec("systemctl --no-block poweroff");
        Await.until(name() + " to shut down", BOOT_LIMIT, () -> !Files.exists(process.resolve("root/etc")));
        boot();
    }

    /** Reinstalls and boots the host. Only its address and its SSH host key stay. */
    public void wipe() {
        erase();
        boot();
    }

    /** The same, but leaves the host off. */
    public void erase() {
        powerCut();
        createDisk();
    }

    void createDisk() {
        script(List.of(), "host-create.sh")
                .env(Map.of("BASE", base(), "HOST_NAME", options.hostname()))
                .env(Map.of("LOGIN_KEY", options.actsAsBastion() ? lab.bastionKey() : lab.key()))
                .run()
                .orFail("create " + name());
    }

    Path directory() {
        return lab.directory().resolve("hosts").resolve(name());
    }

    /** A file of the running host, as the machine sees it. */
    Optional<Path> file(String relativePath) {
        return pid().map(pid -> Path.of("/proc", pid, "root", relativePath)).filter(Files::exists);
    }

    /** The words that run a program of the machine in the running host's network. */
    List<String> networkPrefix() {
        return List.of(Machine.locate("nsenter"), "--net=" + process().resolve("ns/net"), "--");
    }

    private boolean takesLogins(Path process) {
        String sockets = LabFiles.read(process.resolve("net/tcp")).orElseThrow(this::stopped);
        return SSH_LISTENER.matcher(sockets).find() && !Files.exists(process.resolve("root/run/nologin"));
    }

    private Path process() {
        return Path.of("/proc", pid().orElseThrow(this::stopped));
    }

    private LabException stopped() {
        String console = LabFiles.read(directory().resolve("console.log")).orElse("");
        return new LabException((name() + " is not running\n" + console).strip());
    }

    private Optional<String> pid() {
        Output state = Program.of(runc(), "state", id()).run();
        return Optional.of(state)
                .filter(Output::succeeded)
                .map(output -> JsonMapper.shared().readTree(output.stdout()))
                .filter(json -> json.path("status").asString().equals("running"))
                .map(json -> json.path("pid").asString());
    }

    private Program script(List<String> prefix, String name) {
        List<String> words = new ArrayList<>(Program.oneAtATime(lab.directory().resolve(name() + ".host.lock")));
        words.addAll(prefix);
        return Program.script(words, name)
                .env(Map.of("ID", id(), "HOST", directory(), "NUMBER", number))
                .env(Map.of(
                        "RUNC_ROOT",
                        lab.runtimeDirectory(),
                        "NETNS",
                        lab.network().namespace()));
    }

    private Path base() {
        return lab.supplies().hostRoot(options.has(Trait.BLANK));
    }

    private List<String> runc() {
        return List.of(Machine.locate("runc"), "--root", lab.runtimeDirectory().toString());
    }

    /** The name of the container and of its cgroup. */
    private String id() {
        return lab.network().name() + "." + name();
    }
}
