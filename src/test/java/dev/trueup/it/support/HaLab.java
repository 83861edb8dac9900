package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.lab.Await;
import dev.trueup.lab.Concurrently;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A lab whose cluster changes its hosts. They are made when first named, and a name gives the role: cp1 is a control
 * plane, w1 a worker, e1 an etcd host. With TRUEUP_TEST_LAB=NAME, tests hand one cluster on to each other.
 */
public final class HaLab implements AutoCloseable {
    public static final List<String> STANDARD = List.of("cp1", "cp2", "cp3", "w1");

    private final TestLab lab = TestLab.reused();
    private final Cluster cluster = new Cluster(lab);
    private List<String> listed = List.of();

    public TestLab lab() {
        return lab;
    }

    /** For its commands; its readings expect every host of the lab to be a Node. */
    public Cluster cluster() {
        return cluster;
    }

    public LabHost host(String name) {
        return lab.host(name);
    }

    /** A settled cluster of {@link #STANDARD}: the one that is there if it is settled or soon can be, or else a new one. */
    public void standard() {
        list(STANDARD);
        Concurrently.forEach(STANDARD, name -> host(name).boot());
        if (!isStandard() && !(server().isPresent() && repairs() && isStandard())) {
            install(STANDARD.toArray(String[]::new));
        }
        Concurrently.forEach(
                lab.nodes().stream()
                        .filter(host -> !STANDARD.contains(host.name()))
                        .toList(),
                LabHost::erase);
    }

    /** Blanks every host, and installs a cluster on these. */
    public void install(String... names) {
        blank(names);
        cluster.apply();
    }

    /** Blanks every host, leaves these running, and writes their file. */
    public void blank(String... names) {
        Concurrently.forEach(lab.nodes(), LabHost::erase);
        listed = List.of();
        list(names);
        Concurrently.forEach(List.of(names), name -> host(name).boot());
    }

    /** Writes the file afresh with these hosts, and encrypted Secrets. Those that it did not list before are booted. */
    public void list(String... names) {
        list(List.of(names));
    }

    private void list(List<String> names) {
        lab.add(names.stream()
                .filter(name -> !listed.contains(name))
                .map(HaLab::options)
                .toArray(HostOptions[]::new));
        lab.editFile(file -> file.withArray("/hosts")
                .removeIf(host -> !names.contains(host.path("name").asString())));
        lab.editFile(file -> file.withObject("/apiServer/encryption").put("provider", "secretbox"));
        listed = names;
    }

    /** Gives a listed host other roles, until the file is next written afresh. */
    public void roles(String name, String... roles) {
        lab.editFile(file -> file.withArray("/hosts").forEach(host -> {
            if (host.path("name").asString().equals(name)) {
                Stream.of(roles).forEach(((ObjectNode) host).putArray("roles")::add);
            }
        }));
    }

    /** kubectl on a listed host whose API server is ready. */
    public String kubectl(String arguments) {
        Await.until("a ready API server", Cluster.PATIENCE, () -> server().isPresent());
        LabHost host = server().orElseThrow();
        return host.run(kubectlOn(host) + " " + arguments).strip();
    }

    /** Each Node's name with the status of its Ready condition, as "cp1=True". */
    public List<String> nodes() {
        return kubectl("get nodes -o jsonpath='{range .items[*]}{.metadata.name}="
                        + "{.status.conditions[?(@.type==\"Ready\")].status}{\"\\n\"}{end}'")
                .lines()
                .toList();
    }

    /** The members that the etcd on a host lists, in order; a learner's name ends in "?". */
    public List<String> members(String name) {
        String list = host(name).run("""
                cd /etc/kubernetes/pki/etcd
                curl -sSf --http1.1 --cacert ca.crt --cert peer.crt --key peer.key https://%s:2380/members""".formatted(host(name).address()));
        return JsonMapper.shared()
                .readTree(list)
                .valueStream()
                .map(member -> member.path("name").asString("")
                        + (member.path("isLearner").asBoolean(false) ? "?" : ""))
                .sorted()
                .toList();
    }

    /** What tells this cluster from any other: its CA and the UID of kube-system. */
    public String identity() {
        return kubectl("get namespace kube-system -o jsonpath={.metadata.uid}") + "\n"
                + server().orElseThrow().run("cat /etc/kubernetes/pki/ca.crt");
    }

    /** The plan is empty, and Kubernetes says that just these Nodes exist and are Ready. */
    public void assertSettled(String... nodes) {
        Output plan = cluster.plan();
        assertThat(plan.exitCode()).as(plan.stdout()).isZero();
        assertThat(nodes()).containsExactlyInAnyOrderElementsOf(ready(List.of(nodes)));
    }

    public void assertStandard() {
        assertSettled(STANDARD.toArray(String[]::new));
        assertThat(members("cp1")).containsExactly("cp1", "cp2", "cp3");
    }

    /** Kills runs of a command, each at the first start or end of a change where none was killed yet, until one ends. */
    public Set<String> killAtEveryBoundary(Predicate<String> wanted, String... command) throws InterruptedException {
        Set<String> used = new TreeSet<>();
        while (true) {
            try (Background run = Background.start(lab.trueup(command))) {
                Optional<String> hit = run.awaitLine(line -> Killer.boundary(line)
                                .filter(found -> !used.contains(found) && wanted.test(found))
                                .isPresent())
                        .flatMap(Killer::boundary);
                if (hit.isEmpty()) {
                    Output output = run.finish();
                    assertThat(output.exitCode())
                            .as("after kills at %s:%n%s%n%s", used, output.stdout(), output.stderr())
                            .isZero();
                    return used;
                }
                run.kill();
                used.add(hit.get());
            }
        }
    }

    /** A listed host whose API server is ready. */
    Optional<LabHost> server() {
        return listed.stream()
                .map(this::host)
                .filter(host -> host.exec(kubectlOn(host) + " --request-timeout 5s get --raw /readyz")
                        .succeeded())
                .findFirst();
    }

    @Override
    public void close() {
        lab.close();
    }

    private boolean isStandard() {
        return server().isPresent() && cluster.plan().exitCode() == 0 && nodes().equals(ready(STANDARD));
    }

    private boolean repairs() {
        try (Background run = Background.start(lab.trueup("apply", "--yes", "--prune"))) {
            return run.endsWithin(Duration.ofMinutes(3)) && run.finish().succeeded();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<String> ready(List<String> names) {
        return names.stream().map(name -> name + "=True").toList();
    }

    private static String kubectlOn(LabHost host) {
        return "kubectl --kubeconfig /etc/kubernetes/super-admin.conf --server https://" + host.address() + ":6443";
    }

    private static HostOptions options(String name) {
        return name.startsWith("cp")
                ? HostOptions.controlPlane(name)
                : name.startsWith("e") ? HostOptions.etcd(name) : HostOptions.worker(name);
    }
}
