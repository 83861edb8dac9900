package dev.trueup.parts;

import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import java.util.List;

/**
 * A restart that undoes itself. It is one step on the host, so it also does when trueup has been killed; and the last
 * healthy files stay on the host, so the next run can when the step has been.
 *
 * @param files all that configure the component, whether they exist or not
 * @param inForce the component is healthy and has loaded the files as they are
 */
public record Trial(ClusterSpec spec, String component, List<String> files, boolean inForce) {
    /** Where the last healthy copy of a component's file is. */
    public static String healthyCopy(String component, String path) {
        return "/var/lib/trueup/v1/healthy/" + component + path;
    }

    /**
     * Wraps a script that writes the files and defines two functions. {@code load} restarts the component and fails if
     * it does not come back, soon if {@code $restorable} is true; {@code explain} prints the component's own error.
     */
    public Script around(Script script) {
        Script begin = Script.of(Trial.class, "begin-trial")
                .with("component", component)
                .with("trial_files", files)
                .with("trial_release", spec.kubernetes().toString())
                .with("in_force", Boolean.toString(inForce));
        return script.using(Scripts.owning(begin)).followedBy(Script.of(Trial.class, "end-trial"));
    }
}
