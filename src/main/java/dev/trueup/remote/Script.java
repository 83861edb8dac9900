package dev.trueup.remote;

import dev.trueup.spec.Secret;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A POSIX shell script and the values of its variables. Values travel on standard input as quoted assignments, so they
 * stay text and appear in no process's arguments. Scripts run under {@code set -eu} with a fixed environment.
 *
 * @param secrets variables whose values are masked wherever they turn up
 * @param secretOutput whether standard output is kept out of the log
 */
public record Script(
        String name, String body, Map<String, String> variables, Map<String, Secret> secrets, boolean secretOutput) {

    public Script {
        variables = Collections.unmodifiableMap(new TreeMap<>(variables));
        secrets = Collections.unmodifiableMap(new TreeMap<>(secrets));
    }

    /** Loads {@code name.sh} from the resources beside a class. */
    public static Script of(Class<?> owner, String name) {
        return new Script(name, Resources.text(owner, name + ".sh"), Map.of(), Map.of(), false);
    }

    /** This script after another one that defines functions for it, with the variables of both. */
    public Script using(Script library) {
        return joined(library, library.body + body);
    }

    /** This script before another one, with the variables of both. */
    public Script followedBy(Script next) {
        return joined(next, body + next.body);
    }

    private Script joined(Script other, String text) {
        Map<String, String> both = new TreeMap<>(other.variables);
        both.putAll(variables);
        Map<String, Secret> bothSecrets = new TreeMap<>(other.secrets);
        bothSecrets.putAll(secrets);
        return new Script(name, text, both, bothSecrets, secretOutput);
    }

    public Script with(String variable, String value) {
        Map<String, String> more = new TreeMap<>(variables);
        more.put(variable, value);
        return new Script(name, body, more, secrets, secretOutput);
    }

    /** Sets a variable to one value per line. */
    public Script with(String variable, Collection<String> lines) {
        return with(variable, String.join("\n", lines));
    }

    public Script with(String variable, Secret value) {
        Map<String, Secret> more = new TreeMap<>(secrets);
        more.put(variable, value);
        return new Script(name, body, variables, more, secretOutput);
    }

    public Script withSecretOutput() {
        return new Script(name, body, variables, secrets, true);
    }
}
