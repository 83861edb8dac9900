package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Kubeconfig;
import dev.trueup.remote.Script;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Running processes that send the cluster's own traffic to a proxy, whoever told them to. */
final class ProxyCheck implements Check {
    private static final int HTTPS = 443;

    /** @param exception the entry of NO_PROXY that would cover it */
    private record Destination(String host, int port, String exception) {
        static Destination of(String endpoint) {
            String host = Endpoint.host(endpoint);
            return new Destination(host, Integer.parseInt(endpoint.substring(endpoint.lastIndexOf(':') + 1)), host);
        }

        static Stream<Destination> endsOf(Cidr range) {
            return Stream.of(range.block().getLower(), range.block().getUpper())
                    .map(end ->
                            new Destination(end.withoutPrefixLength().toCanonicalString(), HTTPS, range.toString()));
        }
    }

    @Override
    public void examine(Examination seen, Casebook casebook) {
        for (Host host : seen.members()) {
            environments(seen, host).forEach((name, environment) -> {
                GoProxy proxy = new GoProxy(environment);
                List<String> caught = destinations(seen, host, name)
                        .filter(to -> proxy.catches(to.host(), to.port()))
                        .map(Destination::exception)
                        .distinct()
                        .toList();
                if (!caught.isEmpty()) {
                    add(casebook, host, name, proxy, String.join(",", caught));
                }
            });
        }
    }

    private static Map<String, Map<String, String>> environments(Examination seen, Host host) {
        Map<String, Map<String, String>> environments = new TreeMap<>();
        for (String unit : UnitCheck.UNITS) {
            host.facts().unit(unit).process().ifPresent(process -> environments.put(unit, process.environment()));
        }
        host.facts().staticPods().forEach((name, process) -> environments.put(name, process.environment()));
        environments.put(AddonCheck.KUBE_PROXY, seen.vitals(host).kubeProxyEnvironment());
        return environments;
    }

    private static Stream<Destination> destinations(Examination seen, Host host, String process) {
        NetworkSpec network = seen.spec().network();
        return switch (process) {
            case "kubelet" -> server(host, "kubelet");
            case "kube-controller-manager" -> server(host, "controller-manager");
            case "kube-scheduler" -> server(host, "scheduler");
            case AddonCheck.KUBE_PROXY -> Stream.of(Destination.of(seen.facts().endpoint()));
            // Network plugins inherit its environment, and all but trueup's own may call the API.
            case "containerd" ->
                Stream.of(new Destination(
                                network.apiServiceAddress(),
                                HTTPS,
                                network.services().toString()))
                        .filter(_ -> network.plugin() != NetworkSpec.Plugin.BRIDGE);
            // Kubelets, and the pods and Services of webhooks and aggregated APIs.
            case "kube-apiserver" ->
                Stream.of(
                                seen.members().stream()
                                        .map(node ->
                                                new Destination(node.address(), Layout.KUBELET_PORT, node.address())),
                                network.podRanges().stream().flatMap(Destination::endsOf),
                                network.serviceRanges().stream().flatMap(Destination::endsOf),
                                Stream.of(new Destination("kubernetes.default.svc", HTTPS, ".svc")))
                        .flatMap(Function.identity());
            default -> Stream.empty();
        };
    }

    private static Stream<Destination> server(Host host, String kubeconfig) {
        return Kubeconfig.at(host.facts(), Layout.CONFIG + "/" + kubeconfig + ".conf").stream()
                .map(Kubeconfig::endpoint)
                .filter(endpoint -> endpoint.matches("[^/]+:\\d{1,5}"))
                .map(Destination::of);
    }

    private static void add(Casebook casebook, Host host, String name, GoProxy proxy, String caught) {
        boolean unit = UnitCheck.UNITS.contains(name);
        String fix = unit
                ? "Add %s to NO_PROXY where the proxy is set, or remove that setting; then run systemctl daemon-reload and restart %s. With proxy in the cluster file, trueup apply keeps the exceptions right."
                        .formatted(caught, name)
                : "Run trueup apply, which sets the proxy as the cluster file says. If the variables come from an env or a patch there, add %s to their NO_PROXY."
                        .formatted(caught);
        Casebook.Entry entry = casebook.add(
                        "proxy", host.target(), "A proxy catches the cluster traffic of " + name + ".", fix)
                .evidence("it runs with HTTPS_PROXY=" + proxy.proxy())
                .evidence("and NO_PROXY=" + proxy.exceptions())
                .evidence("which does not cover " + caught);
        if (unit) {
            entry.quoting(
                    host.name(),
                    Script.of(ProxyCheck.class, "show-proxy-source").with("unit", name));
        }
        // These two stay up; the others need the API to do anything.
        switch (name) {
            case "kubelet" -> entry.breaks(Piece.uplink(host.name()));
            case "containerd", "kube-apiserver" -> {}
            default -> entry.breaks(Piece.component(name, host.name()));
        }
    }
}
