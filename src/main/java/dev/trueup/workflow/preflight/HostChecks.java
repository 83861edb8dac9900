package dev.trueup.workflow.preflight;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.SystemFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Membership;
import dev.trueup.parts.NodeAddresses;
import dev.trueup.parts.containerd.ContainerdPart;
import dev.trueup.release.ContainerdVersions;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The checks of hosts that need nothing but their facts. */
public final class HostChecks {
    private static final Duration CLOCK_TOLERANCE = Duration.ofSeconds(30);
    private static final Set<String> SYSTEMS = Set.of("debian", "ubuntu", "rhel", "centos", "fedora", "flatcar");

    /** kubeadm's own floors for a control plane. */
    private static final int CONTROL_PLANE_CPUS = 2;

    private static final int CONTROL_PLANE_MEMORY_MIB = 1700;
    private static final int WORKER_MEMORY_MIB = 450;
    private static final int DISK_MIB = 2048;

    private static final Map<String, List<Integer>> STATIC_POD_PORTS = Map.of(
            "etcd", List.of(2379, 2380, 2381),
            "kube-apiserver", List.of(Layout.API_PORT),
            "kube-controller-manager", List.of(10257),
            "kube-scheduler", List.of(10259));

    private final ClusterSpec spec;
    private final Findings findings;

    private HostChecks(ClusterSpec spec, Findings findings) {
        this.spec = spec;
        this.findings = findings;
    }

    public static void run(ClusterSpec spec, List<Host> hosts, Findings findings) {
        HostChecks checks = new HostChecks(spec, findings);
        checks.unique(hosts, "machine ID", host -> host.facts().system().machineId());
        checks.unique(hosts, "node address", Host::address);
        checks.clocks(hosts);
        for (Host host : hosts) {
            checks.system(host);
            checks.runtime(host);
            checks.addresses(host);
            checks.ports(host);
            // A member that is short of room still deserves its repairs.
            if (Membership.isNewcomer(host) && !Etcd.holdsData(host.facts())) {
                checks.capacity(host);
                checks.ranges(host);
            }
        }
    }

    private void unique(List<Host> hosts, String what, Function<Host, String> property) {
        Map<String, Host> first = new HashMap<>();
        for (Host host : hosts) {
            String value = property.apply(host);
            Host other = value.isEmpty() ? null : first.putIfAbsent(value, host);
            if (other != null) {
                fail(
                        host,
                        "has the same %s as %s (%s): the same machine, or a clone of it"
                                .formatted(what, other.name(), value));
            }
        }
    }

    /** Against the control plane, whose clock dates the certificates; the operator's own does not matter. */
    private void clocks(List<Host> hosts) {
        hosts.stream().filter(Host::isControlPlane).findFirst().ifPresent(reference -> {
            SystemFacts.Bounds theirs = reference.facts().system().clockAhead();
            for (Host host : hosts) {
                SystemFacts.Bounds own = host.facts().system().clockAhead();
                Duration ahead = own.least().minus(theirs.most());
                Duration behind = theirs.least().minus(own.most());
                Duration skew = Collections.max(List.of(ahead, behind));
                if (skew.compareTo(CLOCK_TOLERANCE) > 0) {
                    fail(
                            host,
                            "its clock is at least %d s %s that of %s; synchronise them"
                                    .formatted(
                                            skew.toSeconds(),
                                            skew.equals(ahead) ? "ahead of" : "behind",
                                            reference.name()));
                }
            }
        });
    }

    private void system(Host host) {
        SystemFacts system = host.facts().system();
        if (!Set.of("amd64", "arm64").contains(system.arch())) {
            fail(host, "its architecture is " + system.arch() + "; only amd64 and arm64 are supported");
        }
        if (Collections.disjoint(system.osIds(), SYSTEMS)) {
            findings.notice(host.target(), system.osName() + " is not a system that trueup knows");
        }
        boolean waived = spec.kubeletOf(host.spec()).toleratesCgroupV1()
                && spec.kubeadm().ignores("SystemVerification");
        if (system.cgroupVersion() == 1 && spec.release().refusesCgroupV1() && !waived) {
            fail(
                    host,
                    "uses cgroup v1, which Kubernetes " + spec.kubernetes() + " refuses; boot it with cgroup v2, or set"
                            + " kubelet.config.failCgroupV1: false and kubeadm.ignorePreflightErrors: [SystemVerification]");
        }
    }

    private void runtime(Host host) {
        ContainerdPart.chosenVersion(spec, host)
                .ifPresent(version -> ContainerdVersions.neededInsteadOf(version, spec.kubernetes())
                        .ifPresent(needed -> fail(
                                host,
                                "Kubernetes %s needs containerd %s or newer, not %s; set containerd.version, or upgrade the host's own"
                                        .formatted(spec.kubernetes(), needed, version))));
    }

    /** Whether the node address is on one of the host's interfaces, as far as they are known. */
    static boolean hasItsAddress(Host host) {
        return hasAddress(host, host.address());
    }

    private static boolean hasAddress(Host host, String address) {
        List<String> interfaces = host.facts().system().interfaces();
        return interfaces.isEmpty() || interfaces.stream().anyMatch(line -> line.contains(" " + address + "/"));
    }

    private void addresses(Host host) {
        String advice = "; set nodeAddress to one of: "
                + host.facts().system().interfaces().stream()
                        .filter(line -> !line.startsWith("lo "))
                        .collect(Collectors.joining(", "));
        // Without a nodeAddress, it is whichever end the SSH connection has.
        if (Names.isIpv6(host.address()) != spec.network().services().isIpv6()) {
            fail(host, "is reached at " + host.address() + ", which is not of the family of network.services" + advice);
            return;
        }
        for (String address : NodeAddresses.of(host)) {
            if (!hasAddress(host, address) || address.startsWith("127.")) {
                fail(host, address + " is not an address at which other nodes can reach it" + advice);
            }
        }
    }

    private void ports(Host host) {
        HostFacts facts = host.facts();
        Map<Integer, String> needed = new TreeMap<>();
        if (host.spec().isNode() && facts.unit("kubelet").process().isEmpty()) {
            needed.put(Layout.KUBELET_PORT, "the kubelet");
        }
        STATIC_POD_PORTS.forEach((name, ports) -> {
            boolean wanted = name.equals("etcd") ? spec.isEtcdMember(host.spec()) : host.isControlPlane();
            if (wanted && facts.staticPod(name).isEmpty()) {
                ports.forEach(port -> needed.put(port, name));
            }
        });
        // A worker that becomes a control plane has its balancer there, which gives way.
        if (Membership.hasSeenApi(host) && !facts.has(Layout.manifest("kube-apiserver"))) {
            needed.remove(Layout.API_PORT);
        }
        needed.forEach((port, user) -> {
            if (facts.system().listeningPorts().contains(port)
                    && !spec.kubeadm().ignores("Port-" + port)) {
                fail(host, "port " + port + " is taken, and " + user + " needs it; see ss -ltnp there");
            }
        });
    }

    private void capacity(Host host) {
        SystemFacts system = host.facts().system();
        int memory = host.isControlPlane() ? CONTROL_PLANE_MEMORY_MIB : WORKER_MEMORY_MIB;
        if (system.memoryMiB() < memory && !spec.kubeadm().ignores("Mem")) {
            fail(host, "has %d MiB of memory and needs %d".formatted(system.memoryMiB(), memory));
        }
        if (host.isControlPlane()
                && system.cpus() < CONTROL_PLANE_CPUS
                && !spec.kubeadm().ignores("NumCPU")) {
            fail(host, "has %d CPU and a control plane needs %d".formatted(system.cpus(), CONTROL_PLANE_CPUS));
        }
        if (system.freeDiskMiB() < DISK_MIB) {
            fail(host, "has %d MiB of disk free under /var/lib and needs %d".formatted(system.freeDiskMiB(), DISK_MIB));
        }
    }

    private void ranges(Host host) {
        spec.network().podRanges().forEach(range -> range(host, "network.pods", range));
        spec.network().serviceRanges().forEach(range -> range(host, "network.services", range));
    }

    private void range(Host host, String field, Cidr range) {
        for (String line : host.facts().system().interfaces()) {
            Optional<Cidr> segment = Cidr.parse(line.substring(line.indexOf(' ') + 1));
            // A pod network's own devices, left from before, are inside the pod range by design.
            boolean podBridge =
                    line.matches("(trueup|cni|flannel|kube-|cilium|cali|vxlan(-v6)?\\.cali|tunl|weave)\\S* .*");
            if (!podBridge && segment.filter(range::overlaps).isPresent()) {
                fail(host, "its network on " + line + " overlaps " + field + " (" + range + ")");
            }
        }
    }

    private void fail(Host host, String message) {
        findings.failCheck(host.target(), message);
    }
}
