package dev.trueup.parts.pki;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Part;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import dev.trueup.workflow.Seen;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Hosts with real certificates, for tests of planning. Each starts blank. */
final class PkiScene {
    static final Instant FAR = Seen.NOW.plus(Duration.ofDays(300));
    static final Issued CA = Issued.authority("kubernetes", FAR);
    static final Issued FRONT_PROXY_CA = Issued.authority("front-proxy-ca", FAR);
    static final Issued ETCD_CA = Issued.authority("etcd-ca", FAR);
    static final Issued TOKENS = Issued.authority("tokens", FAR);

    final Map<String, Facts.Silence> silent = new HashMap<>();
    Fact<ApiFacts> api = new Fact.Absent<>();

    private final ClusterSpec spec;
    private final Map<String, Seen> hosts = new HashMap<>();

    /** A host's name gives its role: cp1, e1 or w1. */
    PkiScene(String more, String... names) {
        StringBuilder file = new StringBuilder("name: demo\nkubernetes: 1.33.4\n" + more + "\nhosts:\n");
        for (String name : names) {
            String address = "192.0.2." + (hosts.size() + 1);
            String role = name.startsWith("cp") ? "control-plane" : name.startsWith("e") ? "etcd" : "worker";
            file.append("  - {name: %s, address: %s, roles: [%s]}\n".formatted(name, address, role));
            hosts.put(name, new Seen(address).program("/usr/bin/openssl", ""));
        }
        spec = Specs.parse(file.toString());
    }

    Seen host(String name) {
        return Objects.requireNonNull(hosts.get(name));
    }

    /** Gives stacked control planes all that they need, with certificates that end at the given time. */
    PkiScene installed(Instant end, String... names) {
        api = new Fact.Known<>(ApiFacts.EMPTY);
        for (String name : names) {
            String address = host(name).file(Layout.ETCD_MEMBER, "").facts().address();
            Map.of(SharedKey.CLUSTER_CA, CA, SharedKey.FRONT_PROXY_CA, FRONT_PROXY_CA, SharedKey.ETCD_CA, ETCD_CA)
                    .forEach((key, ca) -> {
                        pair(name, key.pair(), ca);
                        key.leaves(spec, spec.controlPlanes().getFirst())
                                .forEach(leaf -> pair(
                                        name,
                                        leaf,
                                        ca.sign(
                                                "CN=leaf",
                                                end,
                                                address,
                                                "kubernetes",
                                                Endpoint.stableName(spec),
                                                spec.network().apiServiceAddress())));
                    });
            serviceAccountKey(name, TOKENS);
            Certificates.KUBECONFIGS.forEach(path -> kubeconfig(name, path, CA.sign("CN=user", end)));
        }
        return this;
    }

    void pair(String host, String name, Issued issued) {
        key(host, name, issued).file(Layout.certificate(name), issued.pem());
    }

    void serviceAccountKey(String host, Issued issued) {
        key(host, "sa", issued).file(Layout.PKI + "/sa.pub", KeyPairs.publicHalf(issued.certificate()));
    }

    void loseKey(String host, String name) {
        host(host).reading("public-key " + Layout.key(name), "");
    }

    /** As the search of /etc/kubernetes reports it. */
    void found(String host, String path, Issued issued) {
        host(host).reading("pem " + path, issued.pem().replaceAll("-----.*-----|\n", ""));
    }

    void kubeconfig(String host, String path, Issued client) {
        host(host).file(path, """
                clusters: [{cluster: {server: 'https://%s', certificate-authority-data: %s}}]
                users: [{user: {client-certificate-data: %s, client-key-data: withheld}}]
                """.formatted(Endpoint.stable(spec), base64(CA.pem()), base64(client.pem())));
    }

    Situation situation() {
        Map<String, HostFacts> seen = new HashMap<>();
        hosts.forEach((name, host) -> seen.put(name, host.facts()));
        seen.keySet().removeAll(silent.keySet());
        return Situation.of(spec, new Facts(seen, silent, api, Map.of(), Endpoint.stable(spec), "cp1"))
                .orElseThrow();
    }

    Plan plan(Part part) {
        Findings findings = new Findings();
        part.plan(situation(), findings);
        return findings.toPlan(Map.of());
    }

    /** As of the moment of the observation. */
    Plan plan(boolean renew) {
        return plan(new PkiPart(renew, Seen.NOW));
    }

    static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.US_ASCII));
    }

    private Seen key(String host, String name, Issued issued) {
        return host(host)
                .file(Layout.key(name), "key")
                .reading("public-key " + Layout.key(name), KeyPairs.publicHalf(issued.certificate()));
    }
}
