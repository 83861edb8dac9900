package dev.trueup.parts.host;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends the hosts' own runs of apt and dnf through the proxy, and notices a proxy that cannot be reached. */
public final class ProxyPart implements Part {
    /** apt lets the file with the last name win. */
    private static final String APT_CONF = "/etc/apt/apt.conf.d/99trueup-proxy";

    @Override
    public String name() {
        return "host";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.read(APT_CONF).program("apt-get").program("dnf");
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(Script.of(ProxyPart.class, "probe-proxy")
                .using(Script.of(Scripts.class, "dnf-proxy"))
                .with("proxies", addresses(spec)));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        HostProxy proxy = HostProxy.of(situation);
        for (Host host : situation.hosts()) {
            if (host.facts().program("apt-get").isPresent()) {
                planApt(situation.spec(), proxy, host, findings);
            } else if (host.facts().program("dnf").isPresent()) {
                planDnf(proxy, host, findings);
            }
        }
        for (String address : addresses(situation.spec())) {
            String cutOff = situation.hosts().stream()
                    .filter(host -> host.facts().lines(HostProxy.UNREACHABLE).contains(address))
                    .map(Host::name)
                    .collect(Collectors.joining(", "));
            if (!cutOff.isEmpty()) {
                findings.notice(Target.CLUSTER, "the proxy " + address + " cannot be reached from " + cutOff);
            }
        }
    }

    private static List<String> addresses(ClusterSpec spec) {
        return Stream.of(spec.proxy().http(), spec.proxy().https())
                .flatMap(Optional::stream)
                .map(url -> HostProxy.address(url.reveal()))
                .distinct()
                .toList();
    }

    private static void planApt(ClusterSpec spec, HostProxy proxy, Host host, Findings findings) {
        ManagedFiles files = new ManagedFiles(host);
        String settings = aptSettings(proxy, host);
        if (addresses(spec).isEmpty()) {
            files.unwanted(APT_CONF);
        } else if (settings.contains("@")) {
            files.wantPrivate(APT_CONF, settings);
        } else {
            files.want(APT_CONF, settings);
        }
        findings.change(files.explain(Change.on(host.target(), "configure apt's proxy"))
                .provides(PackageSources.routed(host))
                .then(RunScript.on(host.name(), files.script())));
    }

    /** apt's exceptions are single hosts, so noProxy is applied to the sources that the host has. */
    private static String aptSettings(HostProxy proxy, Host host) {
        StringBuilder text = new StringBuilder();
        for (String scheme : List.of("http", "https")) {
            // Left unset, https would take the proxy of http.
            text.append("Acquire::%s::Proxy \"%s\";\n"
                    .formatted(scheme, proxy.url(scheme).orElse("DIRECT")));
        }
        PackageSources.of(host).stream()
                .filter(proxy::bypasses)
                // A setting's name cannot hold an IPv6 address.
                .filter(source -> !source.getHost().contains(":"))
                .map(source -> "Acquire::%s::Proxy::%s \"DIRECT\";\n".formatted(source.getScheme(), source.getHost()))
                .distinct()
                .forEach(text::append);
        return text.toString();
    }

    /** dnf has one proxy and no exceptions, so it gets none while that would cut a repository off. */
    private static void planDnf(HostProxy proxy, Host host, Findings findings) {
        String wanted = proxy.url("https").or(() -> proxy.url("http")).orElse("");
        Optional<URI> direct =
                PackageSources.of(host).stream().filter(proxy::bypasses).findFirst();
        if (direct.isPresent() && !wanted.isEmpty()) {
            findings.notice(
                    host.target(),
                    "dnf's own runs get no proxy, since it would also catch " + direct.get()
                            + "; add proxy=_none_ to that repository");
            wanted = "";
        }
        Change.Builder change = Change.on(host.target(), "configure dnf's proxy");
        String present = host.facts().reading("dnf-proxy").orElse("");
        if (!present.equals(wanted)) {
            change.because(
                    wanted.isEmpty() ? "its proxy is no longer wanted" : "/etc/dnf/dnf.conf lacks the file's proxy");
        }
        Script script = Script.of(ProxyPart.class, "set-dnf-proxy")
                .using(Script.of(Scripts.class, "dnf-proxy"))
                .with("url", wanted);
        findings.change(change.provides(PackageSources.routed(host)).then(RunScript.on(host.name(), script)));
    }
}
