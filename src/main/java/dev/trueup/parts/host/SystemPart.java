package dev.trueup.parts.host;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Services;
import dev.trueup.parts.StableName;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Script;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Modules, sysctls, swap and the endpoint's line in /etc/hosts. One unit sets them at every boot, after cloud-init has
 * rewritten /etc/hosts and systemd has turned swap on, so that neither of those needs to be edited.
 */
public final class SystemPart implements Part {
    private static final String UNIT = "trueup-host";
    private static final String UNIT_FILE = "/etc/systemd/system/trueup-host.service";
    private static final String SCRIPT = "/etc/trueup/host.sh";
    private static final String SETTINGS = "/etc/trueup/host.env";
    private static final String SYSCTL_FILE = "/etc/sysctl.d/99-trueup.conf";

    /** Each must be 1. */
    private static final List<String> SYSCTLS = List.of("net.ipv4.ip_forward", "net.bridge.bridge-nf-call-iptables");

    @Override
    public String name() {
        return "host";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.read(UNIT_FILE, SCRIPT, SETTINGS, SYSCTL_FILE).unit(UNIT);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        Script probe = Script.of(SystemPart.class, "probe-system")
                .with("sysctls", sysctls(spec))
                .with("endpoint_name", Endpoint.stableName(spec));
        return Optional.of(ipv6Services(spec)
                .map(services -> probe.using(Ipv6Forwarding.probe(services, SYSCTL_FILE)))
                .orElse(probe));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        StableName name = StableName.of(situation);
        for (Host host : situation.hosts()) {
            Change.Builder change = Change.on(host.target(), "prepare the system");
            explainKernel(host, change, findings);
            ipv6Services(situation.spec())
                    .ifPresent(services -> Ipv6Forwarding.explain(situation.spec(), services, host, change, findings));
            boolean swapOff = explainSwap(situation.spec(), host, change, findings);
            HostsLine hostsLine = new HostsLine(name, host);
            hostsLine.prepare(change);
            ManagedFiles files = new ManagedFiles(host)
                    .want(UNIT_FILE, Resources.text(SystemPart.class, "trueup-host.service"))
                    .want(SCRIPT, Resources.text(SystemPart.class, "host.sh"))
                    .want(SETTINGS, "HOSTS_LINE=\"%s\"\nSWAP_OFF=%s\n".formatted(hostsLine.text(), swapOff))
                    .want(SYSCTL_FILE, sysctlFile(situation.spec(), host));
            hostsLine.finish(Services.oneShot(host, UNIT, files, change));
            findings.change(change.follows(Stage.packages(host)).provides(Stage.system(host)));
        }
    }

    private static Optional<Cidr> ipv6Services(ClusterSpec spec) {
        return spec.network().serviceRanges().stream().filter(Cidr::isIpv6).findFirst();
    }

    private static List<String> sysctls(ClusterSpec spec) {
        return ipv6Services(spec).isEmpty()
                ? SYSCTLS
                : Stream.concat(SYSCTLS.stream(), Ipv6Forwarding.SYSCTLS.stream())
                        .toList();
    }

    private static String sysctlFile(ClusterSpec spec, Host host) {
        return Stream.concat(
                        Ipv6Forwarding.keepAdvertisedRoutes(host),
                        sysctls(spec).stream().map(key -> key + " = 1"))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private static void explainKernel(Host host, Change.Builder change, Findings findings) {
        for (String module : host.facts().lines("missing-module")) {
            if (host.facts().system().sharedKernel()) {
                findings.failCheck(
                        host.target(), "is a container, so the module " + module + " must be loaded on its machine");
            } else if (host.facts().lines("unavailable-module").contains(module)) {
                findings.failCheck(
                        host.target(),
                        "its kernel has no module " + module + "; in the RHEL family, install kernel-modules-extra");
            }
            change.because("the module " + module + " is not loaded");
        }
        host.facts().lines("sysctl-off").forEach(key -> change.because(key + " is not 1"));
        host.facts()
                .lines("sysctl-stuck")
                .forEach(key -> findings.failCheck(host.target(), key + " must be 1, but is read-only"));
    }

    /** Says whether swap is to be turned off. A container's swap is its machine's, and never ours to touch. */
    private static boolean explainSwap(ClusterSpec spec, Host host, Change.Builder change, Findings findings) {
        if (spec.kubeletOf(host.spec()).toleratesSwap()) {
            return false;
        }
        boolean shared = host.facts().system().sharedKernel();
        for (String device : host.facts().lines("swap")) {
            if (shared) {
                findings.failCheck(
                        host.target(), "shares its machine's swap; set kubelet.config.failSwapOn: false to accept it");
            } else {
                change.because("swap is on at " + device + ", and the kubelet would refuse to start");
            }
        }
        return !shared;
    }
}
