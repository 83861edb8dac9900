package dev.trueup.parts.etcd;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.parts.Membership;
import dev.trueup.remote.Script;
import dev.trueup.spec.EtcdSpec;
import java.util.List;

/** An etcd that trueup only connects to. */
final class ExternalEtcd {
    private ExternalEtcd() {}

    static Script probe(EtcdSpec.External external) {
        return Script.of(ExternalEtcd.class, "probe-external")
                .with("endpoints", external.endpoints())
                .with("ca_file", external.caFile())
                .with("cert_file", external.certFile())
                .with("key_file", external.keyFile());
    }

    static void examine(Situation situation, EtcdSpec.External external, Findings findings) {
        for (Host host : situation.controlPlanes()) {
            HostFacts facts = host.facts();
            List<String> missing =
                    external.files().stream().filter(path -> !facts.has(path)).toList();
            List<String> silent = facts.lines("external-etcd-silent");
            if (!missing.isEmpty()) {
                findings.failCheck(
                        host.target(), "lacks " + String.join(", ", missing) + ", which etcd.external names");
            } else if (!silent.isEmpty() && facts.lines("external-etcd-answers").isEmpty()) {
                findings.failCheck(host.target(), "cannot use the external etcd: " + String.join("; ", silent));
            } else {
                silent.forEach(why -> findings.notice(host.target(), "cannot use the etcd at " + why));
            }
            if (situation.isBorn() && situation.hosts().stream().anyMatch(Membership::hasSeenApi)) {
                facts.lines("external-etcd-empty")
                        .forEach(url -> findings.refuse(
                                host.target(),
                                "the etcd at " + url
                                        + " does not hold this cluster; restore its data, or correct etcd.external"));
            }
        }
    }
}
