package dev.trueup.lab;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * What all labs on a machine share.
 *
 * @param directory holds every lab and the cache
 * @param source empty to take the official downloads if they can be reached
 * @param progress receives a line for each slow step
 */
public record LabSettings(Path directory, Optional<Source> source, Sites sites, Consumer<String> progress) {
    static final Path DEFAULT_DIRECTORY = Path.of("/var/lib/trueup-lab");

    /** The path goes into overlay mount options and ssh_config, which between them can quote nothing else. */
    private static final Pattern PLAIN_PATH = Pattern.compile("(/[\\w.+-]+)+");

    public LabSettings {
        directory = directory.normalize();
        if (!PLAIN_PATH.matcher(directory.toString()).matches()) {
            throw new LabException(
                    "TRUEUP_LAB_DIR must be an absolute path of letters, digits and . _ + -, not '" + directory + "'");
        }
    }

    /** Reads TRUEUP_LAB_DIR and TRUEUP_LAB_SOURCE. */
    public static LabSettings from(Map<String, String> environment, Consumer<String> progress) {
        Function<String, Optional<String>> setting =
                name -> Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
        return new LabSettings(
                setting.apply("TRUEUP_LAB_DIR").map(Path::of).orElse(DEFAULT_DIRECTORY),
                setting.apply("TRUEUP_LAB_SOURCE").map(Source::parse),
                Sites.OFFICIAL,
                progress);
    }

    Path labs() {
        return directory.resolve("trueup-labs-v1");
    }

    Path cache() {
        return directory.resolve("trueup-cache-v1");
    }
}
