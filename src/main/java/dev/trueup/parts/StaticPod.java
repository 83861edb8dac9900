package dev.trueup.parts;

import dev.trueup.engine.Disruption;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProcessFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ComponentSpec;
import dev.trueup.spec.HostSpec;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One of the control plane's static pods, and what can be read about it.
 *
 * @param phase the words that name its phase of kubeadm init
 */
public record StaticPod(String name, String phase) {
    public static final StaticPod ETCD = new StaticPod("etcd", "etcd local");
    public static final StaticPod API_SERVER = new StaticPod("kube-apiserver", "control-plane apiserver");
    public static final StaticPod CONTROLLER_MANAGER =
            new StaticPod("kube-controller-manager", "control-plane controller-manager");
    public static final StaticPod SCHEDULER = new StaticPod("kube-scheduler", "control-plane scheduler");
    public static final List<StaticPod> ALL = List.of(ETCD, API_SERVER, CONTROLLER_MANAGER, SCHEDULER);

    /** Flags that name what a component writes, which changes all the time. */
    private static final Pattern OUTPUT = Pattern.compile(".*(log-path|log-file|log-outputs|-dir|socket)");

    private static final Pattern PLAIN_PATH = Pattern.compile("/[\\w./+@=,-]+");

    public void watch(ClusterSpec spec, Watchlist watchlist) {
        watchlist.read(Layout.manifest(name));
        usersFiles(spec).forEach(watchlist::stat);
    }

    /** Asks the health endpoints of several pods at once. */
    public static Script probe(List<StaticPod> pods) {
        return Script.of(StaticPod.class, "probe-static-pods")
                .with("pods", pods.stream().map(StaticPod::name).toList());
    }

    /** Whether the file gives a host this pod. */
    public boolean runsOn(ClusterSpec spec, HostSpec host) {
        return equals(ETCD) ? spec.isEtcdMember(host) : host.isControlPlane();
    }

    public boolean isHealthy(HostFacts host) {
        return host.lines("healthy").contains(name);
    }

    /** A missing node if there is no manifest, or it is not YAML. */
    public JsonNode manifest(HostFacts host) {
        return Yaml.read(host.text(Layout.manifest(name)).orElse(""));
    }

    /** The arguments with which it runs, or else would run. */
    public List<String> arguments(HostFacts host) {
        return host.staticPod(name).map(ProcessFact::arguments).orElseGet(() -> command(manifest(host)));
    }

    public Optional<String> flag(HostFacts host, String flag) {
        return flag(arguments(host), flag);
    }

    /** The last value, which is the one that counts. */
    public static Optional<String> flag(List<String> arguments, String flag) {
        String prefix = "--" + flag + "=";
        return arguments.reversed().stream()
                .filter(argument -> argument.startsWith(prefix))
                .map(argument -> argument.substring(prefix.length()))
                .findFirst();
    }

    public static List<String> command(JsonNode manifest) {
        JsonNode container = Images.container(manifest);
        return Stream.concat(
                        container.path("command").valueStream(),
                        container.path("args").valueStream())
                .map(word -> word.asString(""))
                .toList();
    }

    /** The files under /etc/kubernetes that a command line names. */
    public static Set<String> inputs(List<String> arguments) {
        return arguments.stream()
                .map(argument -> argument.substring(argument.indexOf('=') + 1))
                .filter(value -> value.startsWith(Layout.CONFIG + "/"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public static Disruption disruption(String name) {
        return name.equals(ETCD.name) ? Disruption.QUORUM_MEMBER : Disruption.RESTART;
    }

    /** The host's files that the cluster file has it read: those that its flags name, and read-only file volumes. */
    Set<String> usersFiles(ClusterSpec spec) {
        ComponentSpec settings = settings(spec);
        Stream<String> named = settings.args().entrySet().stream()
                .filter(flag -> !OUTPUT.matcher(flag.getKey()).matches())
                .flatMap(flag -> flag.getValue().stream())
                .filter(PLAIN_PATH.asMatchPredicate())
                .map(path -> onHost(path, settings.volumes()));
        Stream<String> mounted = settings.volumes().stream()
                .filter(volume -> volume.readOnly() && volume.pathType().startsWith("File"))
                .map(ComponentSpec.Volume::hostPath);
        Stream<String> etcdClient = spec.etcd().external().filter(_ -> equals(API_SERVER)).stream()
                .flatMap(external -> external.files().stream());
        return Stream.of(named, mounted, etcdClient)
                .flatMap(Function.identity())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String onHost(String path, List<ComponentSpec.Volume> volumes) {
        return volumes.stream()
                .filter(volume -> Path.of(path).startsWith(volume.mountPath()))
                .max(Comparator.comparingInt(volume -> volume.mountPath().length()))
                .map(volume -> Path.of(volume.hostPath())
                        .resolve(Path.of(volume.mountPath()).relativize(Path.of(path)))
                        .toString())
                .orElse(path);
    }

    private ComponentSpec settings(ClusterSpec spec) {
        return switch (name) {
            case "etcd" -> spec.etcd().component();
            case "kube-apiserver" -> spec.apiServer().component();
            case "kube-controller-manager" -> spec.controllerManager();
            default -> spec.scheduler();
        };
    }
}
