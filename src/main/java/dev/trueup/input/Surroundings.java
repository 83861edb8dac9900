package dev.trueup.input;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What a cluster file can refer to outside itself.
 *
 * @param directory the file's own, where relative paths start
 */
public record Surroundings(Path directory, Map<String, String> environment) {
    /** An absolute path. ".." is kept, since dropping it would be wrong after a symbolic link. */
    Path resolve(String path, Position position) {
        if (path.chars().anyMatch(Character::isISOControl)) {
            throw new BadInput(position, "a path must not hold a line break or a control character");
        }
        try {
            if (path.equals("~") || path.startsWith("~/")) {
                String home = environment.getOrDefault("HOME", "");
                return Path.of(home.isEmpty() ? System.getProperty("user.home") : home, path.substring(1));
            }
            if (path.startsWith("~") || path.startsWith("$")) {
                throw new BadInput(position, "only ~/ is expanded in a path, not ~user or a variable");
            }
            return directory.toAbsolutePath().resolve(path.startsWith("./") ? path.replaceFirst("\\./+", "") : path);
        } catch (InvalidPathException e) {
            throw new BadInput(position, "is not a valid path: " + e.getReason());
        }
    }

    /** The file that a value of the form {file: PATH} names. */
    Optional<Path> namedFile(Node node) {
        if (node instanceof Node.Mapping mapping
                && mapping.entries().size() == 1
                && mapping.entries().getFirst().key().equalsIgnoreCase("file")) {
            Node path = mapping.entries().getFirst().value();
            return Optional.of(resolve(Scalars.text(path), path.position()));
        }
        return Optional.empty();
    }
}
