package dev.trueup.parts.endpoint;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ProgramFact;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.parts.EndpointMove;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** keepalived on the control planes, which keeps the virtual IP on one whose API server is ready. */
final class VirtualIp {
    static final Daemon DAEMON = new Daemon("trueup-vip", "vip.conf");

    /** Every control plane is set up to take the address. */
    static final Milestone OFFERED = new Milestone("virtual IP", Target.CLUSTER);

    private static final String WHAT = "the virtual IP";
    private static final Pattern ADDRESS_LINE = Pattern.compile("(?m)^ +([0-9a-f.:]+)/\\d+ dev (\\S+)$");
    private static final int TOP_PRIORITY = 250;

    /** Priorities this far apart take over a tenth of a second after each other, rather than all at once. */
    private static final int PRIORITY_STEP = 25;

    private final Situation situation;
    private final EndpointMove move;
    private final Findings findings;
    private final Optional<String> wanted;

    /** The other addresses that are still offered, each with its device. */
    private final Map<String, String> former = new TreeMap<>();

    VirtualIp(EndpointMove move, Findings findings) {
        this.situation = move.situation();
        this.move = move;
        this.findings = findings;
        this.wanted = situation.spec().endpoint().virtualIp();
        situation.controlPlanes().forEach(host -> former.putAll(offeredBy(host)));
        wanted.ifPresent(former::remove);
    }

    /** Whether the file asks for a virtual IP that no host holds yet. */
    static boolean isAwaited(Situation situation) {
        return situation
                .spec()
                .endpoint()
                .virtualIp()
                .filter(address -> situation.hosts().stream()
                        .noneMatch(host -> deviceWith(host, address).isPresent()))
                .isPresent();
    }

    void plan() {
        former.keySet().removeIf(address -> !isStillNeeded(address));
        wanted.ifPresent(this::checkUnused);
        for (Host host : situation.hosts()) {
            if (host.isControlPlane() && wanted.isPresent()) {
                planOffer(host, wanted.get());
            } else if (DAEMON.isOn(host) && (!host.isControlPlane() || former.isEmpty())) {
                findings.change(DAEMON.remove(host, WHAT, "it is no longer wanted here"));
            }
        }
    }

    private boolean isStillNeeded(String address) {
        if (situation.nodes().stream().anyMatch(host -> Reach.leadsTo(host, address))) {
            findings.notice(
                    Target.CLUSTER,
                    "the former virtual IP " + address + " stays while "
                            + situation.facts().endpoint() + " leads to it");
            return true;
        }
        // The name may be silent just because this address is between two hosts.
        boolean unknown = situation.spec().endpoint().address().isPresent()
                && situation.nodes().stream().anyMatch(Reach::isCutOff);
        return unknown || move.mayBeUnfinished();
    }

    private void checkUnused(String address) {
        boolean ours = !situation.silentKeepers().isEmpty()
                || situation.hosts().stream().anyMatch(host -> offeredBy(host).containsKey(address));
        if (!ours
                && situation.controlPlanes().stream()
                        .anyMatch(host -> host.facts().reading("vip-answers").isPresent())) {
            findings.failCheck(
                    Target.CLUSTER,
                    "endpoint.virtualIp: a machine already answers at " + address + "; choose a free address");
        }
    }

    private void planOffer(Host host, String address) {
        Optional<String> ownDevice = deviceWith(host, host.address());
        Optional<String> named = situation.spec().endpoint().device();
        Optional<String> device = named.isPresent()
                ? device(host, line -> line.startsWith(named.get() + " "))
                : device(host, line -> isNeighbour(line, address));
        if (ownDevice.isEmpty()) {
            findings.failCheck(host.target(), "the device of " + host.address() + " is not known; install iproute2");
        } else if (device.isEmpty()) {
            findings.failCheck(
                    host.target(),
                    named.map(name -> "endpoint.interface: it has no device " + name + " with an address")
                                    .orElse("endpoint.virtualIp: " + address + " is in none of its networks")
                            + "; it has "
                            + String.join(", ", host.facts().system().interfaces()));
        } else {
            Map<String, String> addresses = new TreeMap<>(former);
            addresses.putAll(offeredBy(host));
            addresses.keySet().retainAll(former.keySet());
            addresses.put(address, device.get());
            findings.change(DAEMON.run(host, WHAT, config(host, ownDevice.get(), addresses))
                    .provides(OFFERED));
        }
    }

    private String config(Host host, String ownDevice, Map<String, String> addresses) {
        SortedMap<String, String> controlPlanes = ControlPlaneAddresses.of(situation, DAEMON.presentText(host));
        int rank = controlPlanes.headMap(host.name()).size();
        controlPlanes.remove(host.name());
        String peers = controlPlanes.entrySet().stream()
                .map(peer -> "    " + peer.getValue() + ControlPlaneAddresses.note(peer) + "\n")
                .collect(
                        Collectors.joining("", "  unicast_src_ip " + host.address() + "\n  unicast_peer {\n", "  }\n"));
        // With a prefix of one address, the host never takes it as the source of its own packets.
        String lines = addresses.entrySet().stream()
                .map(entry -> "    %s/%d dev %s\n"
                        .formatted(entry.getKey(), Names.isIpv6(entry.getKey()) ? 128 : 32, entry.getValue()))
                .collect(Collectors.joining());
        return DAEMON.render(Map.of(
                "CURL", host.facts().program("curl").map(ProgramFact::path).orElse("/usr/bin/curl"),
                "API", Endpoint.at(host.address()),
                "DEVICE", ownDevice,
                "ROUTER_ID",
                        Integer.toString(situation
                                .spec()
                                .endpoint()
                                .routerIdFor(situation.spec().name())),
                "PRIORITY", Integer.toString(Math.max(1, TOP_PRIORITY - PRIORITY_STEP * rank)),
                "PEERS", controlPlanes.isEmpty() ? "" : peers,
                "ADDRESSES", lines));
    }

    /** Each address with its device. */
    private static Map<String, String> offeredBy(Host host) {
        Map<String, String> devices = new HashMap<>();
        ADDRESS_LINE
                .matcher(DAEMON.presentText(host))
                .results()
                .forEach(line -> devices.put(line.group(1), line.group(2)));
        return devices;
    }

    private static boolean isNeighbour(String line, String address) {
        return !line.contains(" " + address + "/")
                && Cidr.parse(line.substring(line.indexOf(' ') + 1))
                        .filter(segment -> segment.contains(address))
                        .isPresent();
    }

    private static Optional<String> deviceWith(Host host, String address) {
        return device(host, line -> line.contains(" " + address + "/"));
    }

    private static Optional<String> device(Host host, Predicate<String> matches) {
        return host.facts().system().interfaces().stream()
                .filter(matches)
                .map(line -> line.substring(0, line.indexOf(' ')))
                .findFirst();
    }
}
