package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How far a cluster is from using only its wanted endpoint. What leads to a former one stays until nothing uses it.
 *
 * @param misdirected for each host that has any, the kubeconfigs that name another server, with that server
 */
public record EndpointMove(Situation situation, Map<String, Map<String, String>> misdirected) {
    public static final ObjectRef CLUSTER_INFO = new ObjectRef("ConfigMap", "kube-public", "cluster-info");

    private static final List<String> ADMINS = List.of(Layout.ADMIN_CONF, Layout.SUPER_ADMIN_CONF);
    private static final List<String> COMPONENTS =
            List.of(Layout.KUBELET_CONF, Layout.CONFIG + "/controller-manager.conf", Layout.CONFIG + "/scheduler.conf");

    public static void watch(Watchlist watchlist) {
        Membership.watch(watchlist);
        watchlist
                .read(Layout.ENDPOINT_MOVED)
                .unit("kubelet")
                .objects(List.of(Membership.KUBEADM_CONFIG, CLUSTER_INFO, Addon.KUBE_PROXY.config()));
    }

    public static EndpointMove of(Situation situation) {
        Map<String, Map<String, String>> misdirected = new HashMap<>();
        situation.nodes().forEach(host -> misdirected.put(host.name(), findMisdirected(situation, host)));
        misdirected.values().removeIf(Map::isEmpty);
        return new EndpointMove(situation, misdirected);
    }

    /** kubeadm points a control plane's components at the host itself, and publishes the administrator's server. */
    private static Map<String, String> findMisdirected(Situation situation, Host host) {
        Map<String, String> servers = new TreeMap<>();
        BiConsumer<String, Set<String>> examine = (path, valid) -> Kubeconfig.at(host.facts(), path)
                .map(Kubeconfig::endpoint)
                .filter(server -> !valid.contains(server))
                .ifPresent(server -> servers.put(path, server));
        if (host.isControlPlane()) {
            String wanted = situation.facts().endpoint();
            ADMINS.forEach(path -> examine.accept(path, Set.of(wanted)));
            COMPONENTS.forEach(path -> examine.accept(path, Set.copyOf(List.of(wanted, Endpoint.at(host.address())))));
        } else {
            examine.accept(Layout.KUBELET_CONF, Membership.endpoints(situation));
        }
        return servers;
    }

    public Map<String, String> misdirectedOn(Host host) {
        return misdirected.getOrDefault(host.name(), Map.of());
    }

    /** Whether a kubelet is yet to be pointed at the endpoint, or restarted for that. */
    public boolean awaitsKubelets() {
        return situation.nodes().stream()
                .anyMatch(host -> misdirectedOn(host).containsKey(Layout.KUBELET_CONF) || runsWithFormer(host.facts()));
    }

    private static boolean runsWithFormer(HostFacts host) {
        return host.unit("kubelet")
                .process()
                .filter(kubelet -> !host.writtenSince(kubelet, List.of(Layout.ENDPOINT_MOVED))
                        .isEmpty())
                .isPresent();
    }

    /** Whether kube-proxy's ConfigMap names another server. */
    public boolean awaitsKubeProxy() {
        return kubeProxyServer().filter(this::isFormer).isPresent();
    }

    /** Whether something that can be seen, and that apply changes, may still use a former endpoint. */
    public boolean hasWorkLeft() {
        return !misdirected.isEmpty()
                || awaitsKubelets()
                || publishedServers().anyMatch(this::isFormer)
                || hasOlderKubeProxy();
    }

    /** The same, or the API cannot tell. */
    public boolean isUnderWay() {
        return situation.api().isEmpty() || hasWorkLeft();
    }

    /** The Nodes whose kubeconfigs cannot be seen, because they are silent or not in the file. */
    public List<String> unseenNodes() {
        return situation.api().stream()
                .flatMap(api -> api.nodes().keySet().stream())
                .filter(node -> !situation.facts().hosts().containsKey(node))
                .toList();
    }

    /** Whether any Node at all may still use a former endpoint. */
    public boolean mayBeUnfinished() {
        return isUnderWay() || !unseenNodes().isEmpty();
    }

    /** The hosts of the endpoints that are in use now or that kubelets were last moved from. */
    Set<String> formerNames() {
        Stream<String> inUse = Stream.concat(
                        misdirected.values().stream().flatMap(servers -> servers.values().stream()), publishedServers())
                .map(Endpoint::host);
        Stream<String> recorded = situation.nodes().stream()
                .flatMap(host -> host.facts().text(Layout.ENDPOINT_MOVED).stream())
                .flatMap(String::lines);
        return Stream.concat(inUse, recorded).collect(Collectors.toCollection(TreeSet::new));
    }

    private boolean isFormer(String server) {
        return !Membership.endpoints(situation).contains(server);
    }

    private Stream<String> publishedServers() {
        return Stream.of(
                        Membership.storedEndpoint(situation.facts().api()),
                        server(CLUSTER_INFO, "kubeconfig"),
                        kubeProxyServer())
                .flatMap(Optional::stream);
    }

    /** The ConfigMap of a disabled kube-proxy is no longer kept up to date. */
    private Optional<String> kubeProxyServer() {
        return server(Addon.KUBE_PROXY.config(), "kubeconfig.conf")
                .filter(_ -> situation.spec().kubeProxy().enabled());
    }

    private Optional<String> server(ObjectRef configMap, String key) {
        return situation
                .api()
                .flatMap(api -> api.data(configMap, key))
                .flatMap(text -> Kubeconfig.parse(text, _ -> Optional.empty()))
                .map(Kubeconfig::endpoint);
    }

    private boolean hasOlderKubeProxy() {
        ApiFacts api = situation.api().orElse(ApiFacts.EMPTY);
        return api.object(Addon.KUBE_PROXY.config())
                .filter(_ -> situation.spec().kubeProxy().enabled())
                .map(config -> WriteTimes.of(config, "data"))
                .filter(written -> Addon.KUBE_PROXY
                        .livePods(situation, api)
                        .anyMatch(pod -> pod.created().isBefore(written)))
                .isPresent();
    }
}
