package dev.trueup.workflow.observe;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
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
import dev.trueup.kubeadm.NodeIdentity;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Looks at the hosts and the API, all at once. A host that has once been unreachable is skipped for the whole run. */
public final class Observer {
    private final ClusterSpec spec;
    private final Fleet fleet;
    private final List<Part> parts;
    private final Renderer renderer;
    private final Map<String, Facts.Silence> silent;

    private volatile HostSpec lead;

    public Observer(ClusterSpec spec, Fleet fleet, List<Part> parts) {
        this(spec, fleet, parts, new ConcurrentHashMap<>());
    }

    private Observer(ClusterSpec spec, Fleet fleet, List<Part> parts, Map<String, Facts.Silence> silent) {
        this.silent = silent;
        this.spec = spec;
        this.fleet = fleet;
        this.parts = parts;
        this.renderer = new Renderer(spec);
        this.lead = Collections.min(spec.controlPlanes(), Comparator.comparing(HostSpec::name));
    }

    /** One for the same hosts under another spec, which skips those that this one does. */
    public Observer of(ClusterSpec other) {
        return new Observer(other, fleet, parts, silent);
    }

    /** Connects to the hosts, and returns those that answer. */
    public List<HostSpec> connect(List<HostSpec> hosts) {
        return Parallel.flatMap(
                hosts, host -> ask(host, (_, _) -> host).stream().toList());
    }

    public Facts observe() {
        HostSpec guess = lead;
        CompletableFuture<Optional<Fact<ApiFacts>>> early = Parallel.start(() -> ask(guess, this::readApi));
        CompletableFuture<Map<Circumstances, Fact<Rendered>>> ahead = Parallel.start(() -> renderAhead(guess));
        Map<String, HostFacts> hosts = probeHosts();
        Fact<ApiFacts> answer = Parallel.await(early).orElse(unasked(guess));
        Map<Circumstances, Fact<Rendered>> guessed = Parallel.await(ahead);
        List<Host> candidates = Leads.inOrder(Host.observed(spec, facts(hosts, answer, Map.of(), "")));
        if (candidates.isEmpty()) {
            return facts(hosts, unasked(guess), Map.of(), Endpoint.stable(spec));
        }
        if (answer.isUnknown() || !hosts.containsKey(guess.name())) {
            answer = askOthers(candidates, guess, answer);
        }
        HostFacts seen = Objects.requireNonNull(hosts.get(lead.name()));
        String endpoint = EndpointInUse.find(spec, seen, hosts.values(), answer);
        Facts asked = facts(hosts, answer, Map.of(), endpoint);
        Fact<ApiFacts> api = answer.isUnknown()
                        && Situation.of(spec, asked).filter(Birth::isAhead).isPresent()
                ? new Fact.Absent<>()
                : answer;
        Map<String, Fact<Rendered>> rendered = Situation.of(spec, facts(hosts, api, Map.of(), endpoint))
                .map(situation -> render(situation, guessed))
                .orElse(Map.of());
        return facts(hosts, api, rendered, endpoint);
    }

    /** Makes the first host whose API server answers the lead, or else the likeliest. */
    private Fact<ApiFacts> askOthers(List<Host> candidates, HostSpec asked, Fact<ApiFacts> itsAnswer) {
        lead = candidates.getFirst().spec();
        for (Host host : candidates) {
            if (!host.spec().equals(asked) && StaticPod.API_SERVER.isHealthy(host.facts())) {
                Optional<Fact<ApiFacts>> answer =
                        ask(host.spec(), this::readApi).filter(api -> !api.isUnknown());
                if (answer.isPresent()) {
                    lead = host.spec();
                    return answer.get();
                }
            }
        }
        return itsAnswer.isUnknown() ? itsAnswer : unasked(asked);
    }

    private Map<String, Fact<Rendered>> render(Situation situation, Map<Circumstances, Fact<Rendered>> guessed) {
        List<Host> keepers = situation.hosts().stream()
                .filter(host -> spec.keepsCluster(host.spec()))
                .toList();
        return Parallel.map(keepers, host -> {
                    Circumstances circumstances = Scripts.circumstances(situation.on(host));
                    Fact<Rendered> answer = Optional.ofNullable(guessed.get(circumstances))
                            .or(() -> ask(host.spec(), (shell, _) -> renderer.render(shell, circumstances)))
                            .orElse(unasked(host.spec()));
                    return Map.entry(host.name(), answer);
                })
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** In a plain cluster this is nearly always the right question, which then costs no round trip of its own. */
    private Map<Circumstances, Fact<Rendered>> renderAhead(HostSpec host) {
        if (spec.proxy().isSet() || !spec.isStacked()) {
            return Map.of();
        }
        return ask(host, (shell, address) -> {
                    Circumstances guess = new Circumstances(
                            new NodeIdentity(host, address, false),
                            Endpoint.ofFile(spec),
                            Map.of(),
                            spec.apiServer().encryption().isOn(),
                            List.of());
                    return Map.of(guess, renderer.render(shell, guess));
                })
                .orElse(Map.of());
    }

    /** The hosts alone, for work that needs no API. */
    public Facts observeHosts() {
        Map<String, HostFacts> hosts = probeHosts();
        Fact<ApiFacts> api = new Fact.Unknown<>("not asked");
        Leads.inOrder(Host.observed(spec, facts(hosts, api, Map.of(), ""))).stream()
                .findFirst()
                .ifPresent(host -> lead = host.spec());
        return facts(hosts, api, Map.of(), Endpoint.stable(spec));
    }

    private Facts facts(
            Map<String, HostFacts> hosts, Fact<ApiFacts> api, Map<String, Fact<Rendered>> rendered, String endpoint) {
        Map<String, HostFacts> answering = new HashMap<>(hosts);
        answering.keySet().removeAll(silent.keySet());
        return new Facts(answering, Map.copyOf(silent), api, rendered, endpoint, lead.name());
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
