package dev.trueup.workflow.preflight;

import dev.trueup.engine.Parallel;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.containerd.ImageName;
import dev.trueup.parts.containerd.Registries;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Asks each host whether it has, or can get, the images that it will need, the way containerd is going to. */
final class ImageChecks {
    private static final Duration DEADLINE = Duration.ofSeconds(90);

    /** Any other is left to the pull. */
    private static final Pattern PLAIN_NAME = Pattern.compile("\\w[\\w.:/@-]*");

    private ImageChecks() {}

    static List<Problem> run(Fleet fleet, Situation situation, Set<Target> changed) {
        ClusterSpec spec = situation.spec();
        // Mirrors in the user's own configuration lead elsewhere than the image's name does.
        boolean mirrored =
                !Yaml.tree(spec.containerd().config()).findValues("registry").isEmpty();
        if (spec.kubeadm().ignores("ImagePull") || mirrored) {
            return List.of();
        }
        NewImages images = new NewImages(situation, changed);
        return Parallel.flatMap(situation.hosts(), host -> {
            List<NewImages.Wanted> wanted = images.on(host).stream()
                    .filter(image -> PLAIN_NAME.matcher(image.image()).matches())
                    .toList();
            if (wanted.isEmpty()) {
                return List.of();
            }
            return fleet.shell(host.name())
                    .read(script(situation, wanted), DEADLINE)
                    .stdout()
                    .lines()
                    .map(line -> new Problem(Problem.Kind.CHECK, host.target(), line))
                    .toList();
        });
    }

    private static Script script(Situation situation, List<NewImages.Wanted> images) {
        Registries registries = Registries.of(situation.spec());
        HostProxy proxy = HostProxy.of(situation);
        List<String> lines = new ArrayList<>();
        List<URI> targets = new ArrayList<>();
        for (NewImages.Wanted wanted : images) {
            ImageName name = ImageName.parse(wanted.image());
            List<String> words =
                    new ArrayList<>(List.of(name.toString(), name.registry(), name.repository(), name.version()));
            words.add(wanted.exact() ? "exact" : "guess");
            words.add(registries.hasHostsFile(name.registry()) ? "configured" : "plain");
            for (Registries.Place place : registries.places(name.registry())) {
                words.add(place.apiRoot() + "|" + proxy.via(place.url()).orElse(""));
                targets.add(place.url());
            }
            lines.add(String.join(" ", words));
        }
        return proxy.into(Script.of(ImageChecks.class, "find-images").with("images", lines), targets);
    }
}
