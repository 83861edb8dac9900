package dev.trueup.parts.containerd;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What containerd.registries means for a pull: the places that are tried, and how each is trusted. */
public record Registries(Map<String, ContainerdSpec.Registry> entries) {
    private static final String DEFAULT = ContainerdSpec.DEFAULT_REGISTRY;

    /**
     * One place at which containerd asks for an image.
     *
     * @param url a path that starts with /v2/ is the root of the registry's API; any other lies before that root
     * @param caEntry the entry whose CA it is checked with
     */
    public record Place(URI url, boolean unverified, Optional<String> caEntry) {
        boolean namesApiRoot() {
            return url.getPath().startsWith("/v2/");
        }

        public String apiRoot() {
            return namesApiRoot() || url.getPath().endsWith("/v2") ? url.toString() : url + "/v2";
        }
    }

    public static Registries of(ClusterSpec spec) {
        return new Registries(spec.containerd().registries());
    }

    /** The places for a registry's images, in the order in which they are tried. */
    public List<Place> places(String registry) {
        String name = hasHostsFile(registry) ? registry : DEFAULT;
        List<Place> places = new ArrayList<>(mirrors(name));
        places.add(place(URI.create("https://" + apiHost(registry)), name));
        boolean local = registry.matches("(localhost|127\\.[\\d.]+)(:\\d+)?");
        if (local || (name.equals(registry) && isInsecure(name))) {
            places.add(new Place(URI.create("http://" + apiHost(registry)), false, Optional.empty()));
        }
        return places;
    }

    /** An entry with nothing but credentials needs none, and so leaves the registry to _default. */
    public boolean hasHostsFile(String name) {
        return entry(name)
                .filter(entry -> entry.insecure()
                        || !entry.mirrors().isEmpty()
                        || entry.ca().isPresent())
                .isPresent();
    }

    /** The entries that have a login, under the host for which containerd will look it up. */
    Map<String, ContainerdSpec.Registry> logins() {
        Map<String, ContainerdSpec.Registry> logins = new TreeMap<>();
        entries.forEach((name, entry) -> entry.username().ifPresent(_ -> logins.put(apiHost(name), entry)));
        return logins;
    }

    /** Whether any place for a registry's images has a login. */
    boolean hasLoginFor(String registry) {
        return places(registry).stream()
                .anyMatch(place -> logins().containsKey(place.url().getRawAuthority()));
    }

    List<Place> mirrors(String name) {
        return entry(name).map(ContainerdSpec.Registry::mirrors).orElse(List.of()).stream()
                .map(mirror -> URI.create(mirror.replaceFirst("/+$", "")))
                // A mirror is trusted as its own entry says, and without one like the registry that it stands in for.
                .map(url -> place(url, hasHostsFile(url.getRawAuthority()) ? url.getRawAuthority() : name))
                .toList();
    }

    /** How _default has an image's own registry trusted, whose address is not known here. */
    Place ownRegistry(String name) {
        return place(URI.create("https://any"), name);
    }

    private Place place(URI url, String name) {
        // Given TLS settings, containerd would try HTTPS first on a plain HTTP port.
        if (url.getScheme().equals("http")) {
            return new Place(url, false, Optional.empty());
        }
        return new Place(
                url,
                isInsecure(name),
                entry(name).flatMap(ContainerdSpec.Registry::ca).map(_ -> name));
    }

    static boolean isDefault(String name) {
        return name.equals(DEFAULT);
    }

    private boolean isInsecure(String name) {
        return entry(name).filter(ContainerdSpec.Registry::insecure).isPresent();
    }

    private Optional<ContainerdSpec.Registry> entry(String name) {
        return Optional.ofNullable(entries.get(name));
    }

    private static String apiHost(String registry) {
        return registry.equals("docker.io") ? "registry-1.docker.io" : registry;
    }
}
