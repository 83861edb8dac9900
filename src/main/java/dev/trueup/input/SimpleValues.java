package dev.trueup.input;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.Names;
import dev.trueup.spec.Wording;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.type.TypeReference;
import tools.jackson.dataformat.toml.TomlMapper;

/** Converts the values of {@link Type.Simple} fields. Throws {@link BadInput}. */
record SimpleValues(Surroundings surroundings, Problems problems) {
    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(//.*)", Pattern.DOTALL);

    Object read(Type.Simple type, Node node, String path) {
        return switch (type) {
            case TEXT -> Scalars.text(node);
            case STRING -> Scalars.string(node);
            case MARK -> Scalars.mark(node);
            case WORDS -> Scalars.words(node);
            case TAINT -> Taints.read(node);
            case CERTIFICATES -> Pem.read(node, surroundings);
            case PRIVATE_KEY -> Secrets.privateKey(node, surroundings);
            case DURATION -> Scalars.duration(node);
            case DOCUMENT -> Documents.read(node, surroundings);
            case INTEGER -> Math.clamp(Scalars.integer(node).longValue(), Integer.MIN_VALUE, Integer.MAX_VALUE);
            case BOOLEAN -> Scalars.bool(node);
            case PATH -> path(node);
            case AGENT -> agent(node);
            case SECRET -> Secrets.read(node, surroundings);
            case VERSION -> Scalars.text(node).replaceFirst("^[vV](?=\\d)", "");
            case KUBERNETES_VERSION -> kubernetesVersion(node);
            case RANGES -> ranges(node, path);
            case LOCATION -> location(node);
            case SHA256 -> Scalars.text(node).toLowerCase(Locale.ROOT).replaceFirst("^sha256:", "");
            case TOML -> toml(node);
        };
    }

    private Path path(Node node) {
        return surroundings.resolve(Scalars.text(node), node.position());
    }

    private String agent(Node node) {
        String text = Scalars.text(node);
        Optional<Boolean> used = text.equalsIgnoreCase("none") ? Optional.of(false) : Scalars.asBoolean(text);
        if (used.orElse(false) || text.endsWith("SSH_AUTH_SOCK")) {
            throw new BadInput(node.position(), "must be a socket's path or none; leave it out to use your own agent");
        }
        return used.isPresent() ? "none" : path(node).toString();
    }

    private static KubernetesVersion kubernetesVersion(Node node) {
        String text = Scalars.text(node);
        return KubernetesVersion.parse(text)
                .orElseThrow(() -> new BadInput(
                        node.position(),
                        KubernetesVersion.parse(text + ".0").isPresent()
                                ? "%s needs a patch number, such as %s.0".formatted(text, text)
                                : Wording.quote(text) + " is not a release such as 1.33.4"));
    }

    private List<Cidr> ranges(Node node, String path) {
        List<Cidr> ranges =
                Scalars.words(node).stream().map(text -> cidr(text, node, path)).toList();
        if (ranges.isEmpty() || ranges.stream().map(Cidr::isIpv6).distinct().count() < ranges.size()) {
            throw new BadInput(node.position(), "must be one range, or one of IPv4 and one of IPv6");
        }
        return ranges;
    }

    private Cidr cidr(String text, Node node, String path) {
        Cidr range = Cidr.parse(text)
                .orElseThrow(() ->
                        new BadInput(node.position(), Wording.quote(text) + " is not a range such as 10.244.0.0/16"));
        if (!range.address(0).equals(Names.canonical(text.substring(0, text.indexOf('/'))))) {
            problems.warning(node.position(), path, text + " does not start its range, and is read as " + range);
        }
        return range;
    }

    private String location(Node node) {
        Matcher url = SCHEME.matcher(Scalars.text(node));
        if (!url.matches()) {
            return path(node).toString();
        }
        String scheme = url.group(1).toLowerCase(Locale.ROOT);
        return scheme.equals("file") && url.group(2).startsWith("///")
                ? surroundings
                        .resolve(url.group(2).substring(2), node.position())
                        .toString()
                : scheme + ":" + url.group(2);
    }

    private static Map<String, Object> toml(Node node) {
        if (!(node instanceof Node.Scalar scalar)) {
            throw new BadInput(node.position(), "must be TOML text: write 'config: |' and indent the TOML below it");
        }
        try {
            return new TomlMapper().readValue(scalar.text(), new TypeReference<Map<String, Object>>() {});
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            Position position = scalar.blockStart()
                    .filter(_ -> at != null && at.getLineNr() > 0)
                    .map(start ->
                            new Position(start.line() + at.getLineNr() - 1, start.column() + at.getColumnNr() - 1))
                    .orElse(scalar.position());
            throw new BadInput(position, "invalid TOML: " + e.getOriginalMessage());
        }
    }
}
