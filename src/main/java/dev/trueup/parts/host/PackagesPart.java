package dev.trueup.parts.host;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.StableName;
import dev.trueup.parts.Stage;
import dev.trueup.parts.TrustStore;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.KubeProxySpec;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The few programs of the distribution that Kubernetes and trueup need. Judged by the program, not the package. */
public final class PackagesPart implements Part {
    private static final Duration DEADLINE = Duration.ofMinutes(10);

    private static final Need HAPROXY = new Need("haproxy", "haproxy", "haproxy");
    private static final Need KEEPALIVED = new Need("keepalived", "keepalived", "keepalived");

    private record Need(String program, String deb, String rpm) {}

    private static List<Need> needs(ClusterSpec spec) {
        List<Need> needs = new ArrayList<>(List.of(
                new Need("iptables", "iptables", "iptables"),
                new Need("ip", "iproute2", "iproute"),
                new Need("curl", "curl", "curl"),
                new Need("modprobe", "kmod", "kmod"),
                new Need("mount", "mount", "util-linux")));
        if (spec.release().needsConntrack()) {
            needs.add(new Need("conntrack", "conntrack", "conntrack-tools"));
            needs.add(new Need("socat", "socat", "socat"));
            needs.add(new Need("ethtool", "ethtool", "ethtool"));
        }
        if (spec.kubeProxy().mode() == KubeProxySpec.Mode.NFTABLES) {
            // kube-proxy brings its own, but reset needs one to remove the rules.
            needs.add(new Need("nft", "nftables", "nftables"));
        }
        if (spec.kubeProxy().mode() == KubeProxySpec.Mode.IPVS) {
            // For the day when the mode is left, and its virtual servers and sets must go.
            needs.add(new Need("ipvsadm", "ipvsadm", "ipvsadm"));
            needs.add(new Need("ipset", "ipset", "ipset"));
        }
        if (spec.containerd().install() == ContainerdSpec.Install.UPSTREAM) {
            needs.add(new Need("tar", "tar", "tar"));
            needs.add(new Need("gzip", "gzip", "gzip"));
        }
        return needs;
    }

    private static List<Need> needs(StableName name, Host host) {
        ClusterSpec spec = name.situation().spec();
        List<Need> needs = needs(spec);
        if (name.needsBalancer(host)) {
            needs.add(HAPROXY);
        }
        if (host.isControlPlane() && spec.endpoint().virtualIp().isPresent()) {
            needs.add(KEEPALIVED);
        }
        return needs;
    }

    @Override
    public String name() {
        return "host";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        needs(spec).forEach(need -> watchlist.program(need.program()));
        watchlist.program(HAPROXY.program()).program(KEEPALIVED.program());
        watchlist.program("apt-get").program("dnf");
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        HostProxy proxy = HostProxy.of(situation);
        StableName name = StableName.of(situation);
        for (Host host : situation.hosts()) {
            List<Need> missing = needs(name, host).stream()
                    .filter(need -> host.facts().program(need.program()).isEmpty())
                    .toList();
            if (!missing.isEmpty()) {
                install(host, missing, proxy, findings);
            }
        }
    }

    private static void install(Host host, List<Need> missing, HostProxy proxy, Findings findings) {
        String programs = missing.stream().map(Need::program).collect(Collectors.joining(", "));
        boolean apt = host.facts().program("apt-get").isPresent();
        if (!apt && host.facts().program("dnf").isEmpty()) {
            findings.failCheck(
                    host.target(), "lacks " + programs + ", and has neither apt-get nor dnf to install from");
            return;
        }
        List<URI> sources = PackageSources.of(host);
        if (!sources.isEmpty()
                && sources.stream()
                        .allMatch(source -> proxy.unreachableVia(host, source).isPresent())) {
            findings.failCheck(
                    host.target(),
                    "lacks %s, and cannot reach the proxy %s to install from"
                            .formatted(programs, proxy.via(sources.getFirst()).orElseThrow()));
        }
        Script script = Script.of(PackagesPart.class, "install-packages")
                .with("manager", apt ? "apt" : "dnf")
                .with(
                        "packages",
                        missing.stream().map(apt ? Need::deb : Need::rpm).toList());
        findings.change(Change.on(host.target(), "install packages")
                .because("missing: " + programs)
                .follows(TrustStore.current(host), PackageSources.routed(host))
                .provides(Stage.packages(host))
                .then(RunScript.on(host.name(), proxy.into(script, sources)).within(DEADLINE)));
    }
}
