package dev.trueup.parts.controlplane;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Diffs;
import dev.trueup.parts.Encryption;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.StaticPodChange;
import dev.trueup.parts.Trial;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Adds the next stage of {@link Encryption} to the API server's restart. */
final class EncryptionStage {
    private static final String FLAG = "encryption-provider-config";
    private static final Duration REWRITE_DEADLINE = Duration.ofMinutes(20);

    private static final Milestone KEYS = new Milestone("encryption keys", Target.CLUSTER, Milestone.Need.STRICT);
    private static final String SHARED_KEYS = "shared_keys";

    private EncryptionStage() {}

    static Script probe() {
        return withKeys(Script.of(EncryptionStage.class, "probe-encryption"));
    }

    /** @param situation as the server's own host sees it */
    static void plan(Situation situation, StaticPodChange server, Findings findings) {
        Host host = situation.controlPlane();
        Host source = Encryption.source(situation);
        Encryption encryption = Encryption.of(situation, host);
        Optional<String> danger =
                damage(situation, host.facts(), encryption).or(() -> foreignKeys(situation, encryption));
        if (danger.isPresent()) {
            findings.refuse(host.target(), danger.get());
            return;
        }
        if (!encryption.next().equals(encryption.goal())) {
            Encryption.serversOutOfReach(situation)
                    .forEach(name -> findings.failCheck(
                            Target.CLUSTER,
                            "encryption cannot change while the API server of %s would not get the keys; bring it back, or remove it first"
                                    .formatted(name)));
            findings.defer(
                    host.target(),
                    "the next stage of encryption",
                    "the API server runs with this one",
                    Disruption.RESTART);
            findings.defer(
                    Target.CLUSTER, "kubeadm's stored configuration", "the stages of encryption", Disruption.NONE);
        }
        boolean lost = host.facts().reading("encryption-lost").isPresent();
        if (lost) {
            server.noteLostFiles();
        } else if ((encryption.next().equals(encryption.present()) && Encryption.haveSameKeys(host, source))
                || (encryption.next().isEmpty()
                        && situation.rendered(StaticPod.API_SERVER.name()).isEmpty())) {
            return;
        }
        Change.Builder change = server.change()
                .because(
                        lost
                                ? ApiServerFiles.ENCRYPTION + " is missing; the last healthy copy is put back"
                                : "its encryption differs")
                .diff(Diffs.unified(
                        "encryption, the writing key first",
                        String.join("\n", lines(encryption.present())),
                        String.join("\n", lines(encryption.next()))));
        if (!encryption.decrypted().isEmpty()) {
            change.needsConsent(Consent.DECRYPT)
                    .because("etcd will hold its " + String.join(" and ", encryption.decrypted()) + " unencrypted");
        }
        if (host.equals(source)) {
            lead(situation, encryption, change);
        } else {
            follow(situation, source, encryption, server);
        }
        // A manifest must never name a file that is not there.
        if (encryption.next().isEmpty()) {
            server.afterManifest(withKeys(Script.of(EncryptionStage.class, "drop-encryption")));
        } else {
            server.beforeManifest(withKeys(Script.of(EncryptionStage.class, "put-encryption"))
                    .with("stage", lines(encryption.next())));
        }
    }

    /** The first host makes any new key, and has the objects rewritten before one is dropped. */
    private static void lead(Situation situation, Encryption encryption, Change.Builder change) {
        Host host = situation.controlPlane();
        change.provides(KEYS);
        encryption.rewrites().forEach((resource, writer) -> {
            Script rewrite = Scripts.api(EncryptionStage.class, "rewrite-objects", situation)
                    .with("resource", resource)
                    .with(
                            "prefix",
                            writer.equals(Encryption.IDENTITY) ? "" : "k8s:enc:" + writer.replace(":", ":v1:") + ":");
            change.because("all " + resource + " are rewritten with " + writer + " first")
                    .then(RunScript.on(host.name(), rewrite).within(REWRITE_DEADLINE));
        });
    }

    private static void follow(Situation situation, Host source, Encryption encryption, StaticPodChange server) {
        Encryption first = Encryption.of(situation, source);
        if (!first.next().equals(first.present())) {
            server.change().follows(KEYS);
        }
        if (!encryption.next().isEmpty()) {
            Script read = withKeys(Script.of(EncryptionStage.class, "read-encryption"));
            server.change().then(RunScript.on(source.name(), read).giving(SHARED_KEYS));
            server.taking(SHARED_KEYS);
        }
    }

    private static Optional<String> damage(Situation situation, HostFacts host, Encryption encryption) {
        if (host.reading("encryption-edited").isPresent()) {
            return Optional.of(
                    ApiServerFiles.ENCRYPTION + " has been edited, and rewriting it could lose a key; undo the edit, or"
                            + " delete the file to get the last healthy copy back");
        }
        return StaticPod.API_SERVER
                .flag(host, FLAG)
                .filter(path -> path.equals(ApiServerFiles.ENCRYPTION)
                        && encryption.present().isEmpty()
                        && Encryption.source(situation)
                                .facts()
                                .lines("encryption")
                                .isEmpty()
                        && situation.isBorn())
                .filter(path -> StaticPod.API_SERVER.manifest(host).toString().contains(path))
                .map(path -> path
                        + " is lost, and the encrypted objects cannot be read without it; restore it from a backup");
    }

    private static Optional<String> foreignKeys(Situation situation, Encryption encryption) {
        Optional<String> theirs = StaticPod.API_SERVER
                .flag(situation.controlPlane().facts(), FLAG)
                .filter(path -> !path.equals(ApiServerFiles.ENCRYPTION));
        Optional<String> needed = theirs.or(
                () -> encryption.next().isEmpty() ? Optional.empty() : Optional.of(ApiServerFiles.ENCRYPTION));
        Optional<JsonNode> wanted =
                situation.rendered(StaticPod.API_SERVER.name()).map(Yaml::read);
        if (needed.isEmpty()
                || wanted.isEmpty()
                || StaticPod.flag(StaticPod.command(wanted.get()), FLAG).equals(needed)) {
            return Optional.empty();
        }
        return Optional.of("the API server needs the keys in " + needed.get() + " to read what it has encrypted; "
                + (theirs.isPresent()
                        ? "keep " + FLAG
                                + " and its volume under apiServer, or decrypt and take the flag out of its manifest yourself"
                        : "turn apiServer.encryption off in an apply of its own before you set " + FLAG));
    }

    private static List<String> lines(Map<String, List<String>> state) {
        return state.entrySet().stream()
                .map(entry -> entry.getKey() + " " + String.join(" ", entry.getValue()))
                .toList();
    }

    static Script withKeys(Script script) {
        return script.using(Script.of(EncryptionStage.class, "encryption-keys")
                .with("keys_file", ApiServerFiles.ENCRYPTION)
                .with("saved_keys_file", Trial.healthyCopy(StaticPod.API_SERVER.name(), ApiServerFiles.ENCRYPTION)));
    }
}
