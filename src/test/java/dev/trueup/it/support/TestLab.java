package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.lab.Concurrently;
import dev.trueup.lab.Demo;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabClusterFile;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.LabSettings;
import dev.trueup.lab.Labs;
import dev.trueup.lab.Program;
import dev.trueup.release.KubernetesVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * A lab for one test class, with its cluster file and the built trueup.
 *
 * <pre>{@code @AutoClose static TestLab lab = TestLab.threeHosts();}</pre>
 *
 * With TRUEUP_KEEP_LAB set it stays up after the test, until the next run starts.
 */
public final class TestLab implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("it-(\\d+)-\\d+");
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final Path LAUNCHER = Path.of("trueup").toAbsolutePath();

    private final Lab lab;

    private TestLab(Lab lab) {
        this.lab = lab;
    }

    /** cp1, w1 and w2. */
    public static TestLab threeHosts(HostOptions.Trait... traits) {
        return of(
                HostOptions.controlPlane("cp1").with(traits),
                HostOptions.worker("w1").with(traits),
                HostOptions.worker("w2").with(traits));
    }

    public static TestLab of(HostOptions... hosts) {
        return of(Lab.DEFAULT_KUBERNETES, hosts);
    }

    public static TestLab of(KubernetesVersion version, HostOptions... hosts) {
        removeAbandonedLabs();
        TestLab test = new TestLab(new Lab(settings(), newName()));
        try {
            test.lab.down();
            test.lab.start(version);
            test.add(hosts);
            return test;
        } catch (RuntimeException e) {
            test.close();
            throw e;
        }
    }

    /** The lab that TRUEUP_TEST_LAB names, as it is and to stay up; or else a new one. Neither has a file yet. */
    static TestLab reused() {
        removeAbandonedLabs();
        TestLab test = new TestLab(new Lab(settings(), System.getenv().getOrDefault("TRUEUP_TEST_LAB", newName())));
        test.lab.start(Lab.DEFAULT_KUBERNETES);
        return test;
    }

    /** Tests always assemble from packages, so that they run the same everywhere. */
    public static LabSettings settings() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put("TRUEUP_LAB_SOURCE", "packages");
        return LabSettings.from(environment, System.err::println);
    }

    /** A name that marks a lab as this process's, so that a later run removes it if this one is killed. */
    public static String newName() {
        return "it-" + ProcessHandle.current().pid() + "-" + COUNT.incrementAndGet();
    }

    /** The words that start trueup as a user does. */
    public static List<String> trueupCommand() {
        return List.of("env", "JAVA_HOME=" + System.getProperty("java.home"), LAUNCHER.toString());
    }

    public Lab lab() {
        return lab;
    }

    public LabHost host(String name) {
        return lab.host(name);
    }

    /** The cluster's hosts: all but a bastion. */
    public List<LabHost> nodes() {
        return lab.hosts().stream()
                .filter(host -> !host.options().roles().isEmpty())
                .toList();
    }

    /** Adds hosts and writes the cluster file afresh. */
    public void add(HostOptions... hosts) {
        lab.add(List.of(hosts));
        writeFile(LabClusterFile.text(lab));
    }

    public Path file() {
        return lab.directory().resolve("cluster.yaml");
    }

    public void writeFile(String text) {
        try {
            Files.writeString(file(), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For example {@code editFile(file -> file.withObject("/ssh").put("user", "admin"))}. */
    public void editFile(Consumer<ObjectNode> edit) {
        YAMLMapper yaml = new YAMLMapper();
        ObjectNode tree = (ObjectNode) yaml.readTree(file());
        edit.accept(tree);
        writeFile(yaml.writeValueAsString(tree));
    }

    /** trueup on the cluster file, in the lab's network, with a home of its own. See also {@link Background}. */
    public Program trueup(String... arguments) {
        List<String> words = new ArrayList<>(trueupCommand());
        words.addAll(List.of(arguments));
        words.addAll(List.of("-f", file().toString()));
        Path home = home();
        return Program.of(lab.networkPrefix(), words)
                .env(Map.of("HOME", home, "XDG_CACHE_HOME", home.resolve(".cache")))
                .env(Map.of("XDG_STATE_HOME", home.resolve(".local/state"), "NO_PROXY", "*", "no_proxy", "*"));
    }

    /** Where trueup's cache and logs go. */
    public Path home() {
        try {
            return Files.createDirectories(lab.directory().resolve("home"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The standard output of a kubectl that must succeed. {@link Lab#kubectl} gives one that may fail. */
    public String kubectl(String... arguments) {
        return lab.kubectl(List.of(arguments)).run().orFail("run kubectl " + String.join(" ", arguments));
    }

    /** The IDs of the running containers and sandboxes, by host. Read from runc, so it works with the API down. */
    public Map<String, Set<String>> containerIds() {
        String list = "runc --root /run/containerd/runc/k8s.io list | awk '$3 == \"running\" { print $1 }'";
        Map<String, Set<String>> ids = new TreeMap<>();
        nodes().forEach(host ->
                ids.put(host.name(), new TreeSet<>(host.run(list).lines().toList())));
        return ids;
    }

    /** Deploys a server and a client unless they exist, and waits until the client reaches the Service by DNS name. */
    public void assertServiceAnswers(String serverNode, String clientNode) {
        Demo demo = new Demo(lab, serverNode, clientNode);
        demo.deploy();
        assertThat(demo.awaitAnswer()).isEqualTo("hello from " + serverNode);
    }

    /** Gives every node a user whose SSH login and sudo both need the password. */
    public void addPasswordUser(String user, String password) {
        Concurrently.forEach(
                nodes(),
                host -> host.shell("read -r user && useradd -m -s /bin/bash -G sudo \"$user\" && chpasswd")
                        .input(user + "\n" + user + ":" + password + "\n")
                        .run()
                        .orFail("add a user on " + host.name()));
    }

    @Override
    public void close() {
        if (System.getenv("TRUEUP_KEEP_LAB") == null
                && NAME.matcher(lab.directory().getFileName().toString()).matches()) {
            lab.down();
        }
    }

    private static void removeAbandonedLabs() {
        for (String name : Labs.names(settings())) {
            Matcher owner = NAME.matcher(name);
            if (owner.matches()
                    && ProcessHandle.of(Long.parseLong(owner.group(1))).isEmpty()) {
                new Lab(settings(), name).down();
            }
        }
    }
}
