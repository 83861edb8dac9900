package dev.trueup.parts.containerd;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import java.time.Duration;
import java.util.Optional;

/** The image of the pods' sandboxes, which containerd pulls by itself. */
public final class PauseImage {
    private static final Duration DEADLINE = Duration.ofMinutes(15);

    private PauseImage() {}

    /** kubeadm's, unless containerd.config names another. */
    public static String wanted(ClusterSpec spec) {
        return ContainerdConfig.sandbox(Yaml.tree(spec.containerd().config())).orElse(Images.pause(spec));
    }

    public static Optional<String> configured(HostFacts host) {
        return host.text(ContainerdConfig.FILE).map(ContainerdConfig::read).flatMap(ContainerdConfig::sandbox);
    }

    /** Its name if it is one that kubeadm can pull, and comes from a place with a login. */
    static Optional<String> behindLogin(ClusterSpec spec) {
        return Optional.of(wanted(spec))
                .filter(Images.pause(spec)::equals)
                .filter(image ->
                        Registries.of(spec).hasLoginFor(ImageName.parse(image).registry()));
    }

    /** containerd 2 uses its registries' logins for every pull but this one, so it is asked for like any other image. */
    static void planPull(ClusterSpec spec, Host host, Milestone started, Findings findings) {
        behindLogin(spec)
                .filter(_ -> host.facts().reading("pause-present").isEmpty())
                .ifPresent(image -> {
                    Script script = Script.of(PauseImage.class, "pull-pause")
                            .with("image", image)
                            .with("repository", spec.artifacts().imageRepository())
                            .with("version", spec.kubernetes().tag())
                            .with("cri_socket", Layout.CRI_SOCKET);
                    findings.change(Change.on(host.target(), "pull the pause image")
                            .because("containerd would ask for " + image + " without its login")
                            .follows(started, RegistryFiles.written(host), Stage.program(host, "kubeadm"))
                            .provides(Stage.runtime(host))
                            .then(RunScript.on(host.name(), script).within(DEADLINE)));
                });
    }
}
