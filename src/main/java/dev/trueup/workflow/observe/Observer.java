package dev.trueup.workflow.observe;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Rendered;
import dev.trueup.facts.Watchlist;
import dev.trueup.kube.ApiReader;
import dev.trueup.kubeadm.Circumstances;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.NodeIdentity;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Looks at the hosts and the API, all at once. A host that has once been unreachable is skipped for the whole run. */
public final class Observer {
    private final ClusterSpec spec;
    private final Fleet fleet;
    private final List<Part> parts;
    private final Renderer renderer;
    private final Map<String, Facts.Silence> silent = new ConcurrentHashMap<>();

    public Observer(ClusterSpec spec, Fleet fleet, List<Part> parts) {
        this.spec = spec;
        this.fleet = fleet;
        this.parts = parts;
        this.renderer = new Renderer(spec);
    }

    /** Connects to the hosts, and returns those that answer. */
    public List<HostSpec> connect(List<HostSpec> hosts) {
        return Parallel.flatMap(
                hosts, host -> ask(host, (_, _) -> host).stream().toList());
    }

    public Facts observe() {
        HostSpec controlPlane = spec.controlPlanes().getFirst();
        CompletableFuture<Optional<Fact<ApiFacts>>> api = Parallel.start(() -> ask(controlPlane, this::readApi));
        CompletableFuture<Boolean> head = Parallel.start(() -> renderAhead(controlPlane));
        Map<String, HostFacts> hosts = probeHosts();
        Fact<ApiFacts> answer = Parallel.await(api).orElse(unasked(controlPlane));
        Parallel.await(head);
        HostFacts seen = hosts.get(controlPlane.name());
        if (seen == null) {
            return facts(hosts, unasked(controlPlane), unasked(controlPlane), Endpoint.stable(spec));
        }
        String endpoint = EndpointInUse.find(spec, seen, hosts.values(), answer);
        boolean unborn = answer.isUnknown() && !seen.has(Layout.ETCD_MEMBER);
        Facts unrendered = facts(hosts, unborn ? new Fact.Absent<>() : answer, unasked(controlPlane), endpoint);
        Fact<Rendered> rendered = Situation.of(spec, unrendered)
                .map(Scripts::circumstances)
                .flatMap(circumstances -> ask(controlPlane, (shell, _) -> renderer.render(shell, circumstances)))
                .orElse(unasked(controlPlane));
        return facts(hosts, unrendered.api(), rendered, endpoint);
    }

    /** Without a proxy this is nearly always the right question, which then costs no round trip of its own. */
    private boolean renderAhead(HostSpec controlPlane) {
        return !spec.proxy().isSet()
                && ask(
                                controlPlane,
                                (shell, address) -> renderer.renderAhead(
                                        shell,
                                        new Circumstances(
                                                new NodeIdentity(controlPlane, address, false),
                                                Endpoint.stable(spec),
                                                Map.of(),
                                                spec.apiServer().encryption().isOn())))
                        .isPresent();
    }

    /** The hosts alone, for work that needs no API. */
    public Facts observeHosts() {
        Map<String, HostFacts> hosts = probeHosts();
        return facts(hosts, new Fact.Unknown<>("not asked"), new Fact.Unknown<>("not asked"), Endpoint.stable(spec));
    }

    private Facts facts(Map<String, HostFacts> hosts, Fact<ApiFacts> api, Fact<Rendered> rendered, String endpoint) {
        Map<String, HostFacts> answering = new HashMap<>(hosts);
        answering.keySet().removeAll(silent.keySet());
        return new Facts(answering, Map.copyOf(silent), api, rendered, endpoint);
    }

    private Map<String, HostFacts> probeHosts() {
        Map<String, HostFacts> hosts = new ConcurrentHashMap<>();
        Parallel.map(spec.hosts(), host -> {
            Optional<HostFacts> seen = ask(host, (shell, address) -> HostProbe.run(shell, spec, host, address, parts));
            seen.ifPresent(facts -> hosts.put(host.name(), facts));
            return seen;
        });
        return hosts;
    }

    private Fact<ApiFacts> readApi(Shell shell, String address) {
        Watchlist watchlist = new Watchlist();
        parts.forEach(part -> part.watch(spec, spec.controlPlanes().getFirst(), watchlist));
        return ApiReader.read(shell, address, watchlist.objects(), KubeadmConfig.TOKEN_DESCRIPTION);
    }

    /** Calls a function with the host's shell and node address; empty, and noted, if the host cannot be used. */
    private <T> Optional<T> ask(HostSpec host, BiFunction<Shell, String, T> question) {
        if (silent.containsKey(host.name())) {
            return Optional.empty();
        }
        try {
            Shell shell = fleet.shell(host.name());
            String ownEnd = shell.connect();
            return Optional.of(question.apply(shell, host.nodeAddress().orElse(ownEnd)));
        } catch (RemoteException | Failure e) {
            boolean unreachable =
                    e instanceof RemoteException remote && remote.kind() == RemoteException.Kind.UNREACHABLE;
            // Whatever shows the reason names the host already.
            String reason = String.valueOf(e.getMessage())
                    .replaceFirst("^" + Pattern.quote(host.name()) + " \\((.*?)\\):", "$1:");
            silent.putIfAbsent(host.name(), new Facts.Silence(reason, unreachable));
            return Optional.empty();
        }
    }

    private static <T> Fact<T> unasked(HostSpec controlPlane) {
        return new Fact.Unknown<>(controlPlane.name() + " cannot be asked");
    }
}
