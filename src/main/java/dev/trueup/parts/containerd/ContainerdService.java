package dev.trueup.parts.containerd;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProgramFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Services;
import dev.trueup.parts.Stage;
import dev.trueup.parts.Trial;
import dev.trueup.parts.TrustStore;
import dev.trueup.parts.UnitProxy;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * containerd's process on one host. All that it reads as it starts (program, unit, configuration, proxy, trust store)
 * goes into one change, so that it restarts once.
 *
 * @param proxy the wanted variables
 */
record ContainerdService(ClusterSpec spec, Host host, Map<String, String> proxy) {
    static final String UNIT = "containerd";
    private static final String UNIT_FILE = "/etc/systemd/system/containerd.service";
    private static final String FLATCAR_DROP_IN = UNIT_FILE + ".d/90-trueup.conf";
    private static final UnitProxy PROXY = new UnitProxy(UNIT);
    private static final List<String> FILES = Stream.concat(
                    Stream.of(ContainerdConfig.FILE, UNIT_FILE, FLATCAR_DROP_IN), PROXY.files().stream())
            .toList();

    /** containerd checks all its settings before it answers. */
    private static final Duration PROBATION = Duration.ZERO;

    static void watch(Watchlist watchlist) {
        watchlist.unit(UNIT).read(ContainerdConfig.FILE, UNIT_FILE, FLATCAR_DROP_IN);
        PROXY.watch(watchlist);
    }

    Milestone started() {
        return new Milestone("containerd started", host.target());
    }

    Change.Builder change() {
        boolean running = host.facts().unit(UNIT).active();
        return Change.on(host.target(), running ? "reconfigure containerd" : "start containerd");
    }

    /** Completes a change for the containerd of this version in this folder. */
    void plan(String folder, String version, Change.Builder change, Findings findings) {
        HostFacts facts = host.facts();
        JsonNode config = config(version, findings);
        ManagedFiles files = files(folder, config);
        JsonNode present =
                ContainerdConfig.read(facts.text(ContainerdConfig.FILE).orElse(""));
        if (!spec.containerd().config().isEmpty() && !ConfigTrees.same(present, config)) {
            JsonNode settings = Yaml.tree(spec.containerd().config()).set("version", config.path("version"));
            boolean installed =
                    facts.program(UNIT).flatMap(ProgramFact::version).equals(Optional.of(version));
            change.then(new KnownKeys(host.name(), folder + "/" + UNIT, settings, installed));
        }
        List<String> stale = new ArrayList<>(Services.staleness(facts, UNIT, FILES));
        stale.addAll(PROXY.staleness(facts));
        Trial trial = new Trial(
                spec,
                UNIT,
                FILES,
                stale.isEmpty() && facts.reading("cri-loaded").isPresent());
        files.explain(change).because(stale);
        facts.unit(UNIT).process().ifPresent(process -> TrustStore.explainRestart(spec, host, process, change));
        if (change.hasReasons()) {
            Services.reviveFirst(host, UNIT, change);
            if (facts.unit(UNIT).active() && Membership.hasSeenApi(host)) {
                change.provides(Stage.PULLS);
            }
            Script check = Script.of(ContainerdService.class, "check-containerd")
                    .using(Script.of(ContainerdService.class, "cri-status"))
                    .using(Script.of(ContainerdService.class, "keep-tasks"));
            change.then(Services.tryOut(host, trial, files, check, PROBATION));
        } else {
            PROXY.examine(host, proxy, findings);
            change.then(RunScript.on(host.name(), Services.activate(UNIT, files, false)));
        }
        Services.explainBoot(facts, UNIT, change);
        findings.change(change.follows(Stage.system(host), TrustStore.current(host), Stage.drained(host))
                .provides(started(), Stage.runtime(host)));
    }

    private JsonNode config(String version, Findings findings) {
        int major = Integer.parseInt(version.replaceFirst("\\..*", ""));
        int configVersion = ContainerdConfig.version(spec.containerd(), major);
        if (configVersion > 2 && major < 2) {
            findings.refuse(
                    host.target(), "containerd.config is written for containerd 2, but the host runs " + version);
        }
        JsonNode config = ContainerdConfig.wanted(
                spec, configVersion, Cni.folder(spec, host.facts()).orElseThrow());
        refuseMovedStorage(config, findings);
        return config;
    }

    private ManagedFiles files(String folder, JsonNode config) {
        ManagedFiles files = new ManagedFiles(host);
        if (spec.containerd().install() == ContainerdSpec.Install.UPSTREAM) {
            files.want(UNIT_FILE, unitText("containerd.service", folder));
        }
        files.want(
                        ContainerdConfig.FILE,
                        ManagedFiles.HEADER + ContainerdConfig.write(config),
                        present -> ConfigTrees.same(ContainerdConfig.read(present), config),
                        ContainerdConfig::normalise)
                .onlyForRoot(ContainerdConfig.FILE);
        if (host.facts().system().osIds().contains("flatcar")) {
            files.want(FLATCAR_DROP_IN, unitText("flatcar.conf", folder));
        }
        PROXY.want(files, proxy);
        return files;
    }

    /** Restarted with other storage, containerd would forget its containers, and the kubelet would start them twice. */
    private void refuseMovedStorage(JsonNode wanted, Findings findings) {
        HostFacts facts = host.facts();
        boolean loaded =
                Services.staleness(facts, UNIT, List.of(ContainerdConfig.FILE)).isEmpty();
        // A member was configured by a file; if that is gone, it says nothing about what runs.
        boolean deleted = !facts.has(ContainerdConfig.FILE) && Membership.hasSeenApi(host);
        if (!loaded || deleted || facts.reading("containers-running").isEmpty()) {
            return;
        }
        Map<String, String> next = ContainerdConfig.storage(wanted);
        ContainerdConfig.storage(
                        ContainerdConfig.read(facts.text(ContainerdConfig.FILE).orElse("")))
                .forEach((setting, now) -> {
                    if (!now.equals(next.get(setting))) {
                        findings.refuse(
                                host.target(),
                                "containers run with containerd's %s set to %s, which cannot change under them; set the same in containerd.config"
                                        .formatted(setting, now));
                    }
                });
    }

    private static String unitText(String resource, String folder) {
        return Resources.text(ContainerdService.class, resource).replace("@BIN@", folder);
    }
}
