package dev.trueup.parts.containerd;

import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Await;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProgramFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Services;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The container runtime: its programs, its configuration, and that it has loaded both. */
public final class ContainerdPart implements Part {
    private static final String UNIT = "containerd";
    private static final String UNIT_FILE = "/etc/systemd/system/containerd.service";
    private static final String FLATCAR_DROP_IN = UNIT_FILE + ".d/90-trueup.conf";
    private static final Duration STARTUP = Duration.ofSeconds(60);

    private final ArtifactStore store;

    public ContainerdPart(ArtifactStore store) {
        this.store = store;
    }

    @Override
    public String name() {
        return "containerd";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist
                .read(ContainerdConfig.FILE, ContainerdConfig.hostsFile("*"), UNIT_FILE, FLATCAR_DROP_IN)
                .unit(UNIT)
                .program("containerd --version")
                .program("containerd-shim-runc-v2")
                .program("ctr")
                .program("runc --version")
                .program(Cni.STANDARD_FOLDER + "/loopback --version");
        Cni.FOLDERS.forEach(folder -> Cni.needed(spec).forEach(plugin -> watchlist.stat(folder + "/" + plugin)));
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(Script.of(ContainerdPart.class, "probe-containerd"));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        for (Host host : situation.hosts()) {
            planRegistries(situation.spec(), host, findings);
            if (situation.spec().containerd().install() == ContainerdSpec.Install.UPSTREAM) {
                planUpstream(situation.spec(), host, findings);
            } else {
                planSystem(situation.spec(), host, findings);
            }
        }
    }

    private void planUpstream(ClusterSpec spec, Host host, Findings findings) {
        UpstreamRuntime runtime = new UpstreamRuntime(store, spec, host);
        String folder = host.facts().system().binDir();
        Change.Builder change = serviceChange(host).follows(runtime.installed());
        if (runtime.plan(findings) && host.facts().unit(UNIT).active()) {
            change.because("its program is replaced");
        }
        ManagedFiles files = new ManagedFiles(host).want(UNIT_FILE, unitText("containerd.service", folder));
        planService(spec, host, new Installed(folder, runtime.containerdVersion(), files), change, findings);
    }

    private static void planSystem(ClusterSpec spec, Host host, Findings findings) {
        HostFacts facts = host.facts();
        Optional<ProgramFact> containerd =
                facts.program(UNIT).filter(found -> found.version().isPresent());
        List<String> lacking = new ArrayList<>();
        if (containerd.isEmpty() || facts.unit(UNIT).fileState().isEmpty()) {
            lacking.add("containerd");
        }
        if (facts.program("runc").isEmpty()) {
            lacking.add("runc");
        }
        if (Cni.folder(spec, facts).isEmpty()) {
            lacking.add("CNI plugins (in " + String.join(", ", Cni.FOLDERS) + ")");
        }
        if (!lacking.isEmpty()) {
            findings.refuse(
                    host.target(),
                    "containerd.install is system, but the host has no " + String.join(", no ", lacking));
            return;
        }
        String folder = containerd.orElseThrow().path().replaceFirst("/[^/]*$", "");
        String version = containerd.flatMap(ProgramFact::version).orElseThrow();
        planService(spec, host, new Installed(folder, version, new ManagedFiles(host)), serviceChange(host), findings);
    }

    /** The containerd that is to run, and the files that go with the way it was installed. */
    private record Installed(String folder, String version, ManagedFiles files) {}

    private static Change.Builder serviceChange(Host host) {
        boolean running = host.facts().unit(UNIT).active();
        return Change.on(host.target(), running ? "reconfigure containerd" : "start containerd");
    }

    private static void planService(
            ClusterSpec spec, Host host, Installed runtime, Change.Builder change, Findings findings) {
        HostFacts facts = host.facts();
        int major = Integer.parseInt(runtime.version().replaceFirst("\\..*", ""));
        int configVersion = ContainerdConfig.version(spec.containerd(), major);
        if (configVersion > 2 && major < 2) {
            findings.refuse(
                    host.target(),
                    "containerd.config is written for containerd 2, but the host runs " + runtime.version());
        }
        JsonNode config = ContainerdConfig.wanted(
                spec, configVersion, Cni.folder(spec, facts).orElseThrow());
        refuseMovedStorage(host, config, findings);
        ManagedFiles files = runtime.files()
                .want(
                        ContainerdConfig.FILE,
                        ManagedFiles.HEADER + ContainerdConfig.write(config),
                        present -> ConfigTrees.same(ContainerdConfig.read(present), config),
                        ContainerdConfig::normalise)
                .onlyForRoot(ContainerdConfig.FILE);
        if (facts.system().osIds().contains("flatcar")) {
            files.want(FLATCAR_DROP_IN, unitText("flatcar.conf", runtime.folder()));
        }
        files.explain(change)
                .because(Services.staleness(facts, UNIT, List.of(ContainerdConfig.FILE, UNIT_FILE, FLATCAR_DROP_IN)));
        boolean restart = change.hasReasons();
        if (restart) {
            Services.reviveFirst(host, UNIT, change);
        }
        Services.explainBoot(facts, UNIT, change);
        findings.change(change.follows(Stage.system(host))
                .provides(Stage.runtime(host))
                .then(RunScript.on(host.name(), Services.activate(UNIT, files, restart)))
                .then(new Await(host.name(), Scripts.watching(ContainerdPart.class, "await-containerd"), STARTUP)));
    }

    /** Restarted with other storage, containerd would forget its containers, and the kubelet would start them twice. */
    private static void refuseMovedStorage(Host host, JsonNode wanted, Findings findings) {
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

    /** containerd reads these at every pull, so they need no restart. */
    private static void planRegistries(ClusterSpec spec, Host host, Findings findings) {
        ManagedFiles files = new ManagedFiles(host);
        Set<String> wanted = new HashSet<>();
        new TreeMap<>(spec.containerd().registries()).forEach((registry, settings) -> {
            if (settings.insecure()) {
                wanted.add(ContainerdConfig.hostsFile(registry));
                files.want(ContainerdConfig.hostsFile(registry), ContainerdConfig.insecureHosts(registry));
            }
        });
        host.facts().filesUnder(ContainerdConfig.REGISTRIES).stream()
                .filter(path -> !wanted.contains(path))
                .forEach(files::unwanted);
        findings.change(files.explain(Change.on(host.target(), "configure registries"))
                .provides(Stage.runtime(host))
                .then(RunScript.on(host.name(), files.script())));
    }

    private static String unitText(String resource, String folder) {
        return Resources.text(ContainerdPart.class, resource).replace("@BIN@", folder);
    }
}
