package dev.trueup.parts.kubelet;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.KubeletSettings;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.NodeIdentity;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Joining;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Programs;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Services;
import dev.trueup.parts.UnitProxy;
import dev.trueup.remote.Resources;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The files that configure a kubelet. */
final class KubeletFiles {
    static final String CONFIG = "/var/lib/kubelet/config.yaml";
    static final UnitProxy PROXY = new UnitProxy(KubeletPart.UNIT);
    private static final String UNIT_FILE = "/etc/systemd/system/kubelet.service";

    /** Named like the one in the kubeadm package, which it thereby masks. */
    private static final String DROP_IN = UNIT_FILE + ".d/10-kubeadm.conf";

    private static final String FLAGS = "/var/lib/kubelet/kubeadm-flags.env";
    private static final String INSTANCE = "/var/lib/kubelet/instance-config.yaml";

    /** Those that trueup writes, and the kubelet reads when it starts. */
    static final List<String> OWN = Stream.concat(Stream.of(UNIT_FILE, DROP_IN, CONFIG, FLAGS), PROXY.files().stream())
            .toList();

    private static final List<String> INPUTS = Stream.concat(
                    OWN.stream(), Stream.of(Layout.ENDPOINT_MOVED, "/etc/default/kubelet", "/etc/sysconfig/kubelet"))
            .toList();

    private KubeletFiles() {}

    static void watch(Watchlist watchlist) {
        OWN.forEach(watchlist::read);
        INPUTS.forEach(watchlist::stat);
        watchlist.read(INSTANCE).unit("systemd-resolved");
    }

    /** Why the kubelet does not run with the files as they are. */
    static List<String> staleness(HostFacts host) {
        return Stream.concat(
                        Services.staleness(host, KubeletPart.UNIT, INPUTS).stream(), PROXY.staleness(host).stream())
                .toList();
    }

    static boolean areThere(HostFacts host) {
        return host.has(CONFIG) && host.has(FLAGS);
    }

    static ManagedFiles compare(Situation situation, Host host, Map<String, String> proxy) {
        ClusterSpec spec = situation.spec();
        String dropIn = Resources.text(KubeletPart.class, "10-kubeadm.conf");
        if (Joining.runsStandalone(situation, host)) {
            dropIn = dropIn.replaceAll(" --(bootstrap-)?kubeconfig=\\S+", "");
        }
        String program = Programs.path(spec, host, KubeletPart.UNIT);
        NodeIdentity node = Scripts.identity(host);
        JsonNode config = wantedConfig(situation, host);
        ManagedFiles files = new ManagedFiles(host)
                .want(
                        UNIT_FILE,
                        Resources.text(KubeletPart.class, "kubelet.service").replace("@KUBELET@", program))
                .want(DROP_IN, dropIn.replace("@KUBELET@", program))
                .want(
                        CONFIG,
                        ManagedFiles.HEADER + Yaml.write(config),
                        present -> ConfigTrees.same(essence(present), KubeletSettings.essence(config)),
                        text -> essence(text).isObject() ? Yaml.show(essence(text)) : text)
                .want(
                        FLAGS,
                        KubeletSettings.flagsFile(spec, node),
                        present -> KubeletSettings.flagsMatch(present, spec, node),
                        KubeletFiles::oneFlagPerLine);
        if (spec.release().hasInstanceConfig()) {
            files.want(INSTANCE, KubeletSettings.instanceFile(), present -> present.contains(Layout.CRI_SOCKET));
        }
        PROXY.want(files, proxy);
        return files;
    }

    static JsonNode wantedConfig(Situation situation, Host host) {
        ObjectNode config = KubeletSettings.forNode(
                situation.spec(),
                host.spec(),
                host.facts().unit("systemd-resolved").active());
        return Joining.runsStandalone(situation, host) ? KubeletSettings.standalone(config) : config;
    }

    private static JsonNode essence(String text) {
        return KubeletSettings.essence(Yaml.read(text));
    }

    private static String oneFlagPerLine(String file) {
        return Stream.of(file.split("[\\s\"]+", -1))
                .filter(word -> word.startsWith("-"))
                .sorted()
                .collect(Collectors.joining("\n"));
    }
}
