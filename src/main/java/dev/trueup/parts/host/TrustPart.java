package dev.trueup.parts.host;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.TrustStore;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Puts os.caBundle into each host's trust store. Judged by the bundle that programs really read. */
public final class TrustPart implements Part {
    /** Where a system's own tool looks for added CAs. */
    private enum Anchors {
        DEBIAN("/usr/local/share/ca-certificates/%s.crt"),
        RHEL("/etc/pki/ca-trust/source/anchors/%s.crt"),
        FLATCAR("/etc/ssl/certs/%s.pem");

        private final String pattern;

        Anchors(String pattern) {
            this.pattern = pattern;
        }

        String path(String name) {
            return pattern.replace("%s", name);
        }

        boolean holds(String path) {
            return path.startsWith(pattern.substring(0, pattern.indexOf('%')) + "trueup-");
        }

        static Optional<Anchors> of(HostFacts host) {
            if (host.program("update-ca-trust").isPresent()) {
                return Optional.of(RHEL);
            }
            return host.program("update-ca-certificates")
                    .map(_ -> host.system().osIds().contains("flatcar") ? FLATCAR : DEBIAN);
        }
    }

    @Override
    public String name() {
        return "host";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.read(TrustStore.RECORD).program("update-ca-trust").program("update-ca-certificates");
        Stream.of(Anchors.values()).forEach(anchors -> watchlist.read(anchors.path("trueup-*")));
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return spec.os().caBundle().map(_ -> script("probe-trust", spec));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        ClusterSpec spec = situation.spec();
        for (Host host : situation.hosts()) {
            Optional<Anchors> anchors = Anchors.of(host.facts());
            if (anchors.isPresent()) {
                findings.change(change(spec, host, anchors.get()));
            } else if (!TrustStore.differences(spec, host.facts()).isEmpty()) {
                findings.refuse(
                        host.target(), "has no trust store for os.caBundle; install the package ca-certificates there");
            }
        }
    }

    /** One certificate to a file, since OpenSSL's lookup by hash skips any other. */
    private static Change.Builder change(ClusterSpec spec, Host host, Anchors anchors) {
        Map<String, String> wanted = new TreeMap<>();
        TrustStore.wanted(spec)
                .forEach((name, certificate) -> wanted.put(anchors.path(name), Certificates.pem(certificate)));
        ManagedFiles files = new ManagedFiles(host);
        wanted.forEach(files::want);
        host.facts().filesUnder("").stream()
                .filter(path -> anchors.holds(path) && !wanted.containsKey(path))
                .forEach(files::unwanted);
        List<String> differences = TrustStore.differences(spec, host.facts());
        Script script = script("update-trust", spec)
                .with("record", differences.isEmpty() ? "" : TrustStore.RECORD)
                .with("record_text", ManagedFiles.HEADER + TrustStore.recordText(spec));
        return files.explain(Change.on(host.target(), "update the trust store").because(differences))
                .provides(TrustStore.current(host))
                .then(RunScript.on(host.name(), files.before(script)));
    }

    private static Script script(String name, ClusterSpec spec) {
        List<String> lines = new ArrayList<>();
        TrustStore.wanted(spec)
                .forEach((id, certificate) ->
                        lines.add(id + " " + Certificates.pem(certificate).replaceAll("-----.*|\n", "")));
        return Script.of(TrustPart.class, name)
                .using(Script.of(TrustPart.class, "trusted"))
                .using(TrustStore.functions())
                .with("certificates", lines);
    }
}
