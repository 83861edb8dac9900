package dev.trueup.spec;

import java.util.List;
import java.util.Map;

/**
 * The settings that each of the control plane's static pods has.
 *
 * @param args flags without their dashes; one with several values is repeated
 */
public record ComponentSpec(
        Map<String, List<String>> args,
        Map<String, String> env,
        List<Volume> volumes,
        ResourcesSpec resources,
        Map<String, Boolean> featureGates) {
    public ComponentSpec {
        args = Trees.sorted(args);
        env = Trees.sorted(env);
        volumes = List.copyOf(volumes);
        featureGates = Trees.sorted(featureGates);
    }

    /**
     * A path of the host that the component sees.
     *
     * @param pathType Kubernetes' HostPathType; empty for no check
     */
    public record Volume(String name, String hostPath, String mountPath, boolean readOnly, String pathType) {}
}
