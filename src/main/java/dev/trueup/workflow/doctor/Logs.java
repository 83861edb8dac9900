package dev.trueup.workflow.doctor;

import dev.trueup.parts.Scripts;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the components' logs on their hosts. */
final class Logs {
    private static final Duration DEADLINE = Duration.ofSeconds(45);

    /** The kubelet prints the whole spec of a container that fails to start, anybody's, with its variables. */
    private static final Pattern VARIABLE = Pattern.compile("(EnvVar\\{Name:[^,]*,Value:).*?(?=,ValueFrom:|$)");

    private static final Pattern WEB_TOKEN = Pattern.compile("eyJ[\\w-]{8,}\\.[\\w.-]+");

    private Logs() {}

    /** Prints the last lines of a container in kube-system. */
    static Script ofContainer(String name) {
        return Scripts.watching(Logs.class, "show-last-runs").with("name", name);
    }

    /** A script's lines, or one that says why there are none. */
    static List<String> read(Fleet fleet, String host, Script script) {
        try {
            Result result = fleet.shell(host).read(script.withSecretOutput(), DEADLINE);
            return (result.stdout() + result.stderr())
                    .lines()
                    .map(Logs::withoutSecrets)
                    .toList();
        } catch (RemoteException e) {
            return List.of("no more is known: " + e.getMessage());
        }
    }

    static String withoutSecrets(String line) {
        return WEB_TOKEN
                .matcher(VARIABLE.matcher(line).replaceAll("$1" + Report.WITHHELD))
                .replaceAll(Report.WITHHELD);
    }
}
