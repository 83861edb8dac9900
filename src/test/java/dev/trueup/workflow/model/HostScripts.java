package dev.trueup.workflow.model;

import static java.util.Map.entry;

import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Trial;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** What the scripts that change a host do. */
final class HostScripts {
    static final Map<String, Consumer<Run>> ALL = Map.ofEntries(
            entry("write-files", HostScripts::writeFiles),
            entry("activate-unit", HostScripts::activateUnit),
            entry("begin-trial", HostScripts::beginTrial),
            entry("try-unit", run -> restartUnit(run, run.get("unit"))),
            entry("try-static-pod", HostScripts::restartPod),
            entry("end-trial", HostScripts::saveHealthy),
            entry("write-manifest", HostScripts::writeManifest),
            entry(
                    "put-encryption",
                    run -> run.write(
                            "wrote keys",
                            Keys.FILE,
                            Keys.forStage(
                                    run.host(), run.lines("stage"), run.world().now()))),
            entry("drop-encryption", run -> run.remove(Keys.FILE)),
            entry("repair-pki", HostScripts::repairPki),
            entry("finalize", HostScripts::rotateKubeletCertificate),
            entry("join", HostScripts::join),
            entry("finish-join", run -> run.remove(Layout.BOOTSTRAP_CONF)),
            entry(
                    "use-staged-program",
                    run -> run.write(
                            "installed a program",
                            run.get("program"),
                            run.host().text(run.get("staged")).orElseThrow())),
            entry("drop-staged-programs", run -> run.lines("files").forEach(run::remove)),
            entry("edit-intents", HostScripts::editIntents),
            entry("update-trust", HostScripts::updateTrust),
            entry("clean-rules", HostScripts::cleanRules),
            entry("add-addresses", HostScripts::addAddresses),
            entry("drop-addresses", HostScripts::dropAddresses));

    private static final String ANCHORS = "/usr/local/share/ca-certificates/";

    private HostScripts() {}

    static void install(Run run, String version) {
        List<String> programs = switch (run.get("name")) {
            case "containerd" -> List.of("ctr", "containerd-shim-runc-v2", "containerd");
            case "cni-plugins" -> List.of("bridge", "host-local", "portmap", "loopback");
            default -> List.of(run.get("name"));
        };
        programs.forEach(name -> run.write("installed a program", run.get("folder") + "/" + name, version));
    }

    private static void writeFiles(Run run) {
        for (int i = 0; i < Integer.parseInt(run.get("writes")); i++) {
            run.write("wrote a file", run.get("path_" + i), run.get("text_" + i));
        }
        run.lines("removals").forEach(run::remove);
    }

    private static void editIntents(Run run) {
        run.lines("noted").forEach(path -> run.write("noted an intent", path, ""));
        run.lines("dropped").forEach(run::remove);
    }

    private static void activateUnit(Run run) {
        if (run.host().enabled.add(run.get("unit"))) {
            run.step("enabled a unit", run.get("unit"));
        }
        if (run.is("restart")) {
            restartUnit(run, run.get("unit"));
        }
    }

    private static void restartUnit(Run run, String unit) {
        run.require(Systemd.restart(run.world(), run.host(), unit), unit + " does not start");
        run.step("restarted a unit", unit);
    }

    private static void restartPod(Run run) {
        run.require(StaticPods.restart(run.world(), run.host(), run.get("name")), run.get("name") + " does not start");
        run.step("restarted a static pod", run.get("name"));
    }

    private static void beginTrial(Run run) {
        if (run.is("in_force")) {
            saveHealthy(run);
        }
    }

    private static void saveHealthy(Run run) {
        for (String path : run.lines("trial_files")) {
            run.host()
                    .files
                    .compute(
                            Trial.healthyCopy(run.get("component"), path),
                            (_, _) -> run.host().files.get(path));
        }
        run.step("saved the healthy copy", run.get("component"));
    }

    private static void writeManifest(Run run) {
        if (!run.get("phase").isEmpty()) {
            run.write(
                    "wrote a manifest",
                    Layout.manifest(run.get("name")),
                    Kubeadm.of(run).manifest(run.get("name")));
        }
    }

    private static void repairPki(Run run) {
        run.lines("discard").forEach(run::remove);
        Pki.files(Kubeadm.of(run), run.host().address).forEach((path, text) -> {
            if (!run.host().has(path)) {
                run.write("wrote a credential", path, text);
            }
        });
    }

    private static void rotateKubeletCertificate(Run run) {
        giveKubeletCredentials(run, Kubeadm.of(run).setting("/controlPlaneEndpoint"));
        restartUnit(run, "kubelet");
    }

    private static void giveKubeletCredentials(Run run, String endpoint) {
        run.require(run.world().isApiUp(), "the kubelet gets no certificate while the API is down");
        run.write(
                "wrote a credential",
                Layout.KUBELET_CLIENT_PEM,
                Pki.certificate("system:node:" + run.host().nodeName().orElseThrow()));
        run.write("wrote a credential", Layout.KUBELET_CONF, Pki.rotatingKubeconfig(endpoint));
    }

    /** kubeadm join replaces the kubelet's configuration with the stored one, under the host's patch. */
    private static void join(Run run) {
        String endpoint = run.script().secrets().get("bootstrap").reveal();
        run.host().units.remove("kubelet");
        run.write("wrote a credential", Layout.CA, Pki.certificate("ca"));
        run.write("wrote a credential", Layout.BOOTSTRAP_CONF, Pki.kubeconfig(endpoint, "token: withheld"));
        if (!run.get("join_config").isEmpty()) {
            ObjectNode stored = Texts.object(
                    run.api().get(ApiScripts.KUBELET_CONFIG).at("/data/kubelet").asString());
            run.write(
                    "wrote a file",
                    Systemd.KUBELET_CONFIG,
                    Yaml.write(ConfigTrees.merge(stored, Texts.object(run.get("kubelet_patch")))));
        }
        restartUnit(run, "kubelet");
        giveKubeletCredentials(run, endpoint);
        run.remove(Layout.BOOTSTRAP_CONF);
    }

    /** The model's bundle lists the names of the added certificates. */
    private static void updateTrust(Run run) {
        String names = run.host().startingWith(ANCHORS).stream()
                .map(path -> path.substring(ANCHORS.length()).replace(".crt", "\n"))
                .collect(Collectors.joining());
        run.write("rebuilt the trust store", World.TRUST_BUNDLE, names);
        if (!run.get("record").isEmpty()) {
            run.write("wrote a file", run.get("record"), run.get("record_text"));
        }
    }

    private static void cleanRules(Run run) {
        run.host().proxyRules.retainAll(Set.of(run.get("mode")));
        run.step("cleaned rules", run.get("mode"));
    }

    private static void addAddresses(Run run) {
        for (String address : run.lines("addresses")) {
            run.host().enabled.add(Systemd.DNS_ADDRESS + address);
            run.step("enabled a unit", address);
            restartUnit(run, Systemd.DNS_ADDRESS + address);
        }
    }

    private static void dropAddresses(Run run) {
        for (String address : run.lines("addresses")) {
            run.host().units.remove(Systemd.DNS_ADDRESS + address);
            run.step("stopped a unit", address);
            run.host().enabled.remove(Systemd.DNS_ADDRESS + address);
            run.step("disabled a unit", address);
        }
    }
}
