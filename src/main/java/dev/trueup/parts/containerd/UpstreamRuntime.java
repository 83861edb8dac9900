package dev.trueup.parts.containerd;

import dev.trueup.artifacts.Artifact;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.facts.ProgramFact;
import dev.trueup.parts.InstallArtifact;
import dev.trueup.parts.Intents;
import dev.trueup.parts.Stage;
import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The upstream releases of containerd, runc and the CNI plugins on one host. */
final class UpstreamRuntime {
    static final List<String> CONTAINERD_PROGRAMS = List.of("containerd", "containerd-shim-runc-v2", "ctr");

    private static final String CNI_WITNESS = Cni.STANDARD_FOLDER + "/loopback";
    private static final int NEEDED_GLIBC_MINOR = 35;
    private static final String OFFICIAL_RELEASES = "https://github.com/containerd/containerd/releases/";

    private final InstallArtifact.Source source;
    private final ClusterSpec spec;
    private final Host host;
    private final String folder;

    UpstreamRuntime(InstallArtifact.Source source, Host host) {
        this.source = source;
        this.spec = source.spec();
        this.host = host;
        this.folder = host.facts().system().binDir();
    }

    Milestone installed() {
        return new Milestone("runtime programs", host.target());
    }

    /** A version that the file does not name stays what it is, whatever the default has become. */
    String containerdVersion() {
        return version(spec.containerd().version(), "containerd", ContainerdSpec.DEFAULT_VERSION);
    }

    /** Plans what is missing, and says whether containerd's own program is replaced. */
    boolean plan(Findings findings) {
        ArtifactsSpec sources = spec.artifacts();
        String arch = host.facts().system().arch();
        refuseSilentTakeover(findings);

        String runc = version(spec.containerd().runcVersion(), "runc", ContainerdSpec.DEFAULT_RUNC_VERSION);
        install(findings, Artifact.runc(sources, runc, arch), folder, "", differences(List.of("runc"), runc));

        Optional<String> foundCni = installedVersion(host, CNI_WITNESS);
        String cni =
                version(spec.containerd().cniPluginsVersion(), CNI_WITNESS, ContainerdSpec.DEFAULT_CNI_PLUGINS_VERSION);
        List<String> cniReasons = new ArrayList<>(missing(Cni.missing(spec, host.facts(), Cni.STANDARD_FOLDER)));
        foundCni.filter(found -> !found.equals(cni)).ifPresent(found -> cniReasons.add("the plugins are " + found));
        install(findings, Artifact.cniPlugins(sources, cni, arch), Cni.STANDARD_FOLDER, "loopback", cniReasons);

        String containerd = containerdVersion();
        List<String> reasons = differences(CONTAINERD_PROGRAMS, containerd);
        return install(
                findings, forLibc(host, Artifact.containerd(sources, containerd, arch)), folder, "containerd", reasons);
    }

    /** containerd's usual build needs glibc 2.35; the official site has a static one for older systems. */
    private static Artifact forLibc(Host host, Artifact usual) {
        boolean old = host.facts()
                .reading("glibc-minor")
                .filter(minor -> Integer.parseInt(minor) < NEEDED_GLIBC_MINOR)
                .isPresent();
        if (!old || usual.pinnedSha256().isPresent() || !usual.location().startsWith(OFFICIAL_RELEASES)) {
            return usual;
        }
        String location =
                usual.location().replace("/containerd-" + usual.version(), "/containerd-static-" + usual.version());
        return new Artifact(usual.name(), usual.version(), usual.arch(), location, Optional.empty());
    }

    private void refuseSilentTakeover(Findings findings) {
        boolean busy = host.facts().reading("containers-running").isPresent();
        host.facts()
                .unit("containerd")
                .process()
                .filter(process -> busy && !process.executable().startsWith(folder + "/"))
                .filter(_ -> spec.containerd().version().isEmpty())
                .ifPresent(process -> findings.refuse(
                        host.target(),
                        "containers run under " + process.executable() + "; set containerd.install: system to keep it,"
                                + " or containerd.version to replace it"));
    }

    /** A host that was left drained gets the file's versions at once, since those that it has may be what failed. */
    private String version(Optional<String> pinned, String program, String fallback) {
        Optional<String> installed = installedVersion(host, program);
        return installed
                .filter(_ -> spec.holds(host.spec()) && !host.facts().has(Intents.DRAINED))
                .or(() -> pinned)
                .or(() -> installed)
                .or(() -> program.equals("containerd") ? runningVersion() : Optional.empty())
                .orElse(fallback);
    }

    /** The version of our containerd whose program was deleted while it ran. */
    private Optional<String> runningVersion() {
        return host.facts().reading("deleted-containerd-version");
    }

    private static Optional<ProgramFact> own(Host host, String program) {
        return host.facts()
                .program(program)
                .filter(found -> program.equals(CNI_WITNESS)
                        || found.path().startsWith(host.facts().system().binDir() + "/"));
    }

    static Optional<String> installedVersion(Host host, String program) {
        return own(host, program).flatMap(ProgramFact::version);
    }

    static List<Artifact> replacements(ClusterSpec spec, Host host) {
        ContainerdSpec pins = spec.containerd();
        ArtifactsSpec sources = spec.artifacts();
        String arch = host.facts().system().arch();
        BiFunction<Optional<String>, String, Optional<String>> changed =
                (pinned, program) -> pinned.filter(version -> !spec.holds(host.spec())
                        && !installedVersion(host, program).orElse(version).equals(version));
        return Stream.of(
                        changed.apply(pins.version(), "containerd")
                                .map(version -> forLibc(host, Artifact.containerd(sources, version, arch))),
                        changed.apply(pins.runcVersion(), "runc").map(version -> Artifact.runc(sources, version, arch)),
                        changed.apply(pins.cniPluginsVersion(), CNI_WITNESS)
                                .map(version -> Artifact.cniPlugins(sources, version, arch)))
                .flatMap(Optional::stream)
                .toList();
    }

    /** The first of the programs tells the version. */
    private List<String> differences(List<String> programs, String version) {
        List<String> absent = programs.stream()
                .filter(program -> own(host, program).isEmpty())
                .map(program -> folder + "/" + program)
                .toList();
        if (!absent.isEmpty()) {
            return missing(absent);
        }
        Optional<String> found = installedVersion(host, programs.getFirst());
        return found.equals(Optional.of(version))
                ? List.of()
                : List.of(programs.getFirst() + found.map(" is "::concat).orElse(" does not run"));
    }

    private static List<String> missing(List<String> paths) {
        return paths.isEmpty() ? List.of() : List.of("missing: " + String.join(", ", paths));
    }

    private boolean install(Findings findings, Artifact artifact, String into, String last, List<String> reasons) {
        Change.Builder change = Change.on(host.target(), "install " + artifact.name() + " " + artifact.version())
                .because(reasons)
                .follows(Stage.packages(host), Stage.drained(host))
                .provides(installed(), Stage.runtime(host));
        return findings.change(source.install(change, host, artifact, into, last));
    }
}
