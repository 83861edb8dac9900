package dev.trueup.workflow.backup;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The files without which etcd's data are of no use: the keys that all control planes share. */
public final class SharedFiles {
    /** All that a host with only etcd gets. */
    public static final List<String> ETCD = List.of(Layout.certificate("etcd/ca"), Layout.key("etcd/ca"));

    private static final String KEYS_FLAG = "encryption-provider-config";
    private static final List<String> CLUSTER = List.of(
            Layout.CA,
            Layout.key("ca"),
            Layout.certificate("front-proxy-ca"),
            Layout.key("front-proxy-ca"),
            Layout.key("sa"),
            Layout.PKI + "/sa.pub");
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    private SharedFiles() {}

    /** Those that a restore may write, since an archive must not choose its own paths. */
    public static List<String> allowedBy(ClusterSpec spec) {
        List<String> usersKeys = spec.apiServer().component().args().getOrDefault(KEYS_FLAG, List.of());
        return Stream.of(CLUSTER, ETCD, List.of(ApiServerFiles.ENCRYPTION), usersKeys)
                .flatMap(List::stream)
                .toList();
    }

    /** Their contents in base64, by path. */
    static Map<String, Secret> read(Shell shell, ClusterSpec spec, Host host) {
        List<String> needed = new ArrayList<>(CLUSTER);
        if (spec.etcd().external().isEmpty()) {
            needed.addAll(ETCD);
        }
        StaticPod.API_SERVER.flag(host.facts(), KEYS_FLAG).ifPresent(needed::add);
        Set<String> wanted = new TreeSet<>(needed);
        wanted.add(ApiServerFiles.ENCRYPTION);
        Script script =
                Script.of(SharedFiles.class, "read-files").with("paths", wanted).withSecretOutput();
        Map<String, Secret> files = new TreeMap<>();
        Failure.unlessSucceeded(script, shell.read(script, DEADLINE))
                .stdout()
                .lines()
                .map(line -> line.split(" ", 2))
                .forEach(fields -> files.put(fields[1], new Secret(fields[0])));
        needed.removeAll(files.keySet());
        if (!needed.isEmpty()) {
            throw new Failure(host.name() + " lacks " + String.join(", ", needed)
                    + ", and a backup could not be restored without; see trueup plan");
        }
        return files;
    }
}
