package dev.trueup.parts.pki;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Circumstances;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Consent;
import dev.trueup.parts.EndpointNames;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import dev.trueup.spec.CertificatesSpec;
import dev.trueup.spec.Secret;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The change that gives one control plane or etcd host its keys, certificates and kubeconfigs. */
record PkiChange(Situation situation, Keyring keyring, Host host, PkiRepair repair) {
    private static final Milestone KEYS_CREATED = new Milestone("keys created", Target.CLUSTER, Milestone.Need.STRICT);
    private static final String PARCEL = "parcel";
    private static final String STAGE = "/run/trueup/staged-pki";

    void plan(Findings findings) {
        if (repair.reasons.isEmpty()) {
            return;
        }
        Change.Builder change = begin();
        if (situation.isBorn() && !repair.lostKeys.isEmpty()) {
            change.needsConsent(Consent.NEW_KEYS)
                    .because("whatever was signed with " + String.join(", ", repair.lostKeys) + " stops being valid");
            findings.defer(Target.CLUSTER, "the add-ons' tokens", "the keys are replaced", Disruption.RESTART);
        }
        if (keyring.isFounder(host) && !keyring.absent().isEmpty()) {
            change.provides(KEYS_CREATED);
        }
        if (explainRestarts(change) && situation.facts().api().isUnknown()) {
            // A server that took its turn before this would wait for a quorum that needs these files.
            change.provides(Stage.STORAGE, Stage.API);
        }
        deferRestarts(findings);
        fetchKeys(change);
        findings.change(change.follows(Stage.program(host, "kubeadm"))
                .provides(Stage.credentials(host))
                .then(RunScript.on(host.name(), issuing())));
    }

    private Change.Builder begin() {
        String what = host.isControlPlane() ? " certificates and kubeconfigs" : " etcd's certificates";
        boolean blank = SharedKey.on(situation.spec(), host.spec()).stream()
                .noneMatch(key -> host.facts().has(key.privatePath()));
        if (keyring.isFounder(host) && keyring.absent().contains(SharedKey.CLUSTER_CA)) {
            return Change.on(host.target(), "create" + what).because("no host holds a CA for this cluster");
        }
        if (blank) {
            return Change.on(host.target(), "create" + what).because("it has none of the cluster's keys");
        }
        return Change.on(host.target(), (repair.onlyRenews() ? "renew" : "repair") + what)
                .because(repair.reasons);
    }

    /** Says whether there are any. They are the next round's, when a static pod is seen to be older than its files. */
    private boolean explainRestarts(Change.Builder change) {
        List<String> running = readers().filter(this::runs).toList();
        running.forEach(name -> change.disrupts(StaticPod.disruption(name), name));
        boolean kubelet = repair.written().contains(Layout.KUBELET_CONF)
                && host.facts().unit("kubelet").active();
        if (kubelet) {
            change.restarts("kubelet");
        }
        return kubelet || !running.isEmpty();
    }

    /** A pod that keeps crashing may start once more with the old files. */
    private void deferRestarts(Findings findings) {
        readers()
                .filter(name -> !runs(name))
                .forEach(name ->
                        findings.defer(host.target(), name, "its files are replaced", StaticPod.disruption(name)));
    }

    private Stream<String> readers() {
        Set<String> written = repair.written();
        return StaticPod.ALL.stream()
                .filter(pod -> !Collections.disjoint(StaticPod.inputs(pod.arguments(host.facts())), written))
                .map(StaticPod::name);
    }

    private boolean runs(String pod) {
        return host.facts().staticPod(pod).isPresent();
    }

    private void fetchKeys(Change.Builder change) {
        Map<String, List<String>> bySource = new TreeMap<>();
        for (SharedKey key : repair.fetch) {
            Optional<Holding> source = keyring.source(key);
            if (source.isPresent()) {
                bySource.computeIfAbsent(source.get().host().name(), _ -> new ArrayList<>())
                        .addAll(source.get().isWhole() ? key.files() : List.of(key.privatePath()));
            } else if (keyring.inFile(key).isPresent()) {
                Secret parcel = parcel(keyring.inFile(key).get());
                change.then(RunScript.on(host.name(), placing("take-keys").with(PARCEL, parcel)));
            } else {
                change.follows(KEYS_CREATED);
                bySource.computeIfAbsent(situation.controlPlane().name(), _ -> new ArrayList<>())
                        .addAll(key.files());
            }
        }
        bySource.forEach((source, files) -> change.then(RunScript.on(
                                source, Script.of(PkiPart.class, "give-keys").with("files", files))
                        .giving(PARCEL))
                .then(RunScript.on(host.name(), placing("take-keys")).taking(PARCEL)));
    }

    /** As give-keys.sh would print it. */
    private static Secret parcel(CertificatesSpec.Authority ca) {
        SharedKey key = SharedKey.CLUSTER_CA;
        return new Secret(base64("%s now %s\n%s now %s\n"
                .formatted(
                        key.publicPath(),
                        base64(ca.certificate()),
                        key.privatePath(),
                        base64(ca.key().reveal()))));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.US_ASCII));
    }

    private Script issuing() {
        List<String> discard = new ArrayList<>(repair.issue);
        if (discard.contains(Layout.KUBELET_CONF)) {
            // The kubelet prefers its rotated certificate, however bad, to the one in a new kubeconfig.
            discard.add(Layout.KUBELET_CLIENT_PEM);
        }
        Circumstances circumstances = Scripts.circumstances(situation.on(host));
        Script script = Scripts.withPhases(placing("repair-pki"), situation.spec(), circumstances)
                .with("kubeadm_config", configuration(circumstances))
                .with("kubeadm_etcd_config", "")
                .with("stage", STAGE)
                .with("discard", discard);
        for (SharedKey key : List.of(SharedKey.CLUSTER_CA, SharedKey.SERVICE_ACCOUNTS)) {
            script = script.with(key.pair() + "_text", repair.restore.getOrDefault(key.publicPath(), ""));
        }
        return script;
    }

    /** The usual one, but for another folder, and with the names of endpoints that are still in use. */
    private String configuration(Circumstances circumstances) {
        List<JsonNode> documents = Yaml.readAll(KubeadmConfig.forEtcd(situation.spec(), circumstances, Map.of()));
        for (JsonNode document : documents) {
            if (document instanceof ObjectNode cluster
                    && cluster.path("kind").asString("").equals("ClusterConfiguration")) {
                cluster.put("certificatesDir", STAGE + Layout.PKI);
                Stream.concat(EndpointNames.required(situation).stream(), EndpointNames.tolerated(situation).stream())
                        .forEach(cluster.withArray("/apiServer/certSANs")::add);
            }
        }
        // kubeadm would warn that the kubelet's CA is not in that folder.
        return documents.stream()
                .filter(document -> !document.path("kind").asString("").equals("KubeletConfiguration"))
                .map(Yaml::write)
                .collect(Collectors.joining("---\n"));
    }

    private static Script placing(String name) {
        return Script.of(PkiPart.class, name).using(Script.of(PkiPart.class, "placing"));
    }
}
