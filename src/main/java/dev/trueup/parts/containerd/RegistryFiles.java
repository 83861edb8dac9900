package dev.trueup.parts.containerd;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Stage;
import dev.trueup.parts.containerd.Registries.Place;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The files under certs.d. containerd reads them at every pull, so they need no restart. */
final class RegistryFiles {
    static final String FOLDER = "/etc/containerd/certs.d";

    private RegistryFiles() {}

    static void watch(Watchlist watchlist) {
        watchlist.read(hostsFile("*"), caFile("*"));
    }

    static Milestone written(Host host) {
        return new Milestone("registries", host.target());
    }

    static void plan(ClusterSpec spec, Host host, Findings findings) {
        Map<String, String> wanted = wanted(Registries.of(spec));
        ManagedFiles files = new ManagedFiles(host);
        wanted.forEach(files::want);
        host.facts().filesUnder(FOLDER).stream()
                .filter(path -> !wanted.containsKey(path))
                .forEach(files::unwanted);
        findings.change(files.explain(Change.on(host.target(), "configure registries"))
                .provides(written(host), Stage.runtime(host), Stage.PULLS)
                .then(RunScript.on(host.name(), files.before(Script.of(RegistryFiles.class, "tidy-registries")))));
    }

    /** The texts by path, each CA before the files that name it. */
    static Map<String, String> wanted(Registries registries) {
        Map<String, String> files = new LinkedHashMap<>();
        registries
                .entries()
                .forEach((name, entry) -> entry.ca().ifPresent(ca -> files.put(caFile(name), ca.strip() + "\n")));
        registries.entries().keySet().stream()
                .filter(registries::hasHostsFile)
                .forEach(name -> files.put(hostsFile(name), hostsText(registries, name)));
        return files;
    }

    /** Written by hand, since containerd takes the hosts' order from table headers, which the TOML library omits. */
    private static String hostsText(Registries registries, String name) {
        List<Place> places = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        if (Registries.isDefault(name)) {
            // With no server named, containerd ends at the image's own registry, over HTTPS.
            places.addAll(registries.mirrors(name));
            text.append(settings(registries.ownRegistry(name), ""));
        } else {
            places.addAll(registries.places(name));
            Place last = places.removeLast();
            text.append("server = \"%s\"\n".formatted(last.url())).append(settings(last, ""));
        }
        Set<URI> listed = new HashSet<>();
        for (Place place : places) {
            if (listed.add(place.url())) {
                text.append("\n[host.\"%s\"]\n  capabilities = [\"pull\", \"resolve\"]\n".formatted(place.url()))
                        .append(settings(place, "  "));
            }
        }
        // containerd 1.7.24 ignores the whole file unless it has this table.
        return text + (places.isEmpty() ? "\n[host]\n" : "");
    }

    private static String settings(Place place, String indent) {
        return (place.unverified() ? indent + "skip_verify = true\n" : "")
                + place.caEntry()
                        .map(entry -> indent + "ca = \"" + caFile(entry) + "\"\n")
                        .orElse("")
                + (place.namesApiRoot() ? indent + "override_path = true\n" : "");
    }

    private static String hostsFile(String name) {
        return FOLDER + "/" + name + "/hosts.toml";
    }

    private static String caFile(String name) {
        return FOLDER + "/" + name + "/trueup-ca.pem";
    }
}
