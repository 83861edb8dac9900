package dev.trueup.workflow;

import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.facts.ProgramFact;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Addon;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Membership;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Draws a cluster's status from the same facts as a plan. */
final class StatusReport {
    private StatusReport() {}

    static Status of(ClusterSpec spec, Facts facts, Plan plan) {
        List<Host> hosts = Host.observed(spec, facts);
        List<Status.Component> components = new ArrayList<>();
        hosts.forEach(host -> podsOf(spec, host).forEach(pod -> components.add(staticPod(host, pod))));
        facts.api().known().ifPresent(api -> {
            if (spec.kubeProxy().enabled()) {
                components.add(addon(facts, api, Addon.KUBE_PROXY, true));
            }
            if (!spec.dns().disabled()) {
                components.add(addon(facts, api, Addon.COREDNS, Addon.isDnsPromised(spec)));
            }
            if (spec.dns().nodeLocal().enabled()) {
                components.add(addon(facts, api, Addon.DNS_CACHE, true));
            }
        });
        Optional<String> apiProblem = switch (facts.api()) {
            case Fact.Known<ApiFacts> _ -> Optional.empty();
            case Fact.Absent<ApiFacts> _ -> Optional.of("there is no cluster yet");
            case Fact.Unknown<ApiFacts>(String reason) -> Optional.of(reason);
        };
        Stream<String> stopped = hosts.stream()
                .filter(host -> !Membership.isNewcomer(host) || Etcd.holdsData(host.facts()))
                .flatMap(host -> Stream.of("containerd", "kubelet")
                        .filter(unit -> !host.facts().unit(unit).active())
                        .map(unit -> host.name() + ": " + unit + " is not running"));
        Stream<String> symptoms = plan.symptoms().stream().map(symptom -> symptom.target() + ": " + symptom.message());
        return new Status(
                spec.name(),
                facts.endpoint(),
                apiProblem,
                spec.hosts().stream().map(host -> host(host, facts)).toList(),
                components,
                Situation.of(spec, facts).map(Etcd::of).map(MemberStates::of).orElse(List.of()),
                hosts.stream().flatMap(StatusReport::expiries).toList(),
                Stream.concat(stopped, symptoms).toList());
    }

    private static Stream<StaticPod> podsOf(ClusterSpec spec, Host host) {
        return StaticPod.ALL.stream()
                .filter(pod -> pod.equals(StaticPod.ETCD) ? spec.isEtcdMember(host.spec()) : host.isControlPlane());
    }

    private static Status.HostStatus host(HostSpec host, Facts facts) {
        List<String> roles = host.roles().stream()
                .sorted()
                .map(role -> role.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        HostFacts seen = facts.hosts().get(host.name());
        if (seen == null) {
            Facts.Silence silence = Objects.requireNonNull(facts.silent().get(host.name()));
            String state = silence.unreachable() ? "Unreachable" : "Inaccessible";
            return new Status.HostStatus(host.name(), host.address(), roles, state, silence.reason(), "", "", "");
        }
        Optional<NodeFact> node = facts.api().known().flatMap(api -> api.node(host.name()));
        String state = host.isNode()
                ? node.map(found -> found.ready() ? "Ready" : "NotReady")
                        .orElse(facts.api().isUnknown() ? "Unknown" : "NotJoined")
                : stateWithoutNode(seen);
        return new Status.HostStatus(
                host.name(),
                seen.address(),
                roles,
                state,
                node.filter(found -> !found.ready()).map(NodeFact::readyMessage).orElse(""),
                seen.system().osName(),
                version(seen, "kubelet"),
                version(seen, "containerd"));
    }

    private static String stateWithoutNode(HostFacts host) {
        if (!Etcd.holdsData(host)) {
            return "NotJoined";
        }
        return StaticPod.ETCD.isHealthy(host) ? "Ready" : "NotReady";
    }

    private static String version(HostFacts host, String program) {
        return host.program(program).flatMap(ProgramFact::version).orElse("");
    }

    private static Status.Component staticPod(Host host, StaticPod pod) {
        boolean runs = host.facts().staticPod(pod.name()).isPresent();
        boolean healthy = runs && pod.isHealthy(host.facts());
        String trouble = runs ? "its health check fails" : "not running";
        String version = Images.tag(Images.of(pod.manifest(host.facts())));
        return new Status.Component(pod.name(), host.name(), version, healthy, healthy ? "" : trouble);
    }

    private static Status.Component addon(Facts facts, ApiFacts api, Addon addon, boolean promised) {
        ObjectRef owner = addon.workload();
        Optional<JsonNode> object = api.object(owner);
        List<PodFact> pods = api.podsOf(addon.app()).stream()
                .filter(pod -> !pod.terminating() && !facts.silent().containsKey(pod.node()))
                .toList();
        long ready = pods.stream().filter(PodFact::ready).count();
        return new Status.Component(
                owner.name(),
                Target.CLUSTER.toString(),
                object.map(Images::of).map(Images::tag).orElse(""),
                object.isPresent() && (!promised || (ready > 0 && ready == pods.size())),
                object.isEmpty() ? owner + " is missing" : ready + " of " + pods.size() + " pods ready");
    }

    private static Stream<Status.Expiry> expiries(Host host) {
        return Certificates.held(host.facts()).entrySet().stream()
                .map(held -> new Status.Expiry(
                        host.name(),
                        held.getKey().substring(Layout.CONFIG.length() + 1),
                        held.getValue().getNotAfter().toInstant()));
    }
}
