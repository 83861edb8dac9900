package dev.trueup.spec;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules for containerd.registries. No message repeats a mirror's URL, which may hold a password. */
final class RegistryRules {
    private static final Pattern MIRROR = Pattern.compile("https?://([^/@]+)(/[\\w./~-]*)?");

    private RegistryRules() {}

    static void check(Map<String, ContainerdSpec.Registry> registries, List<Finding> findings) {
        registries.forEach((name, registry) -> {
            String field = "containerd.registries." + name;
            boolean fallback = name.equals(ContainerdSpec.DEFAULT_REGISTRY);
            if (!fallback && !Names.isRegistry(name)) {
                findings.add(
                        Finding.error(field, "a registry is host or host:port, with no scheme or path, or _default"));
            }
            if (!registry.mirrors().stream().allMatch(RegistryRules::isMirror)) {
                findings.add(Finding.error(
                        field + ".mirrors",
                        "a mirror is http[s]://HOST[:PORT][/PATH]; its login goes into an entry for HOST[:PORT]"));
            }
            if (fallback
                    && (registry.username().isPresent() || registry.password().isPresent())) {
                findings.add(Finding.error(
                        field,
                        "a login would be sent to every registry; put it into the entry of the one that it is for"));
            } else if (registry.username().isPresent() != registry.password().isPresent()) {
                findings.add(Finding.error(field, "username and password go together"));
            } else if (registry.username()
                    .filter(user -> !user.matches("[^:\\p{Cntrl}]+"))
                    .isPresent()) {
                findings.add(Finding.error(field + ".username", "must be one line, without a colon"));
            }
            if (registry.insecure() && registry.ca().isPresent()) {
                findings.add(Finding.warning(field + ".ca", "has no effect, because insecure accepts any certificate"));
            }
        });
    }

    private static boolean isMirror(String url) {
        Matcher parts = MIRROR.matcher(url);
        return parts.matches() && Names.isRegistry(parts.group(1));
    }
}
