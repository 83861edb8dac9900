package dev.trueup.kubeadm;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ComponentSpec;
import dev.trueup.spec.Document;
import dev.trueup.spec.KubeadmSpec;
import dev.trueup.spec.ResourcesSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** kubeadm's patches: trueup's own, for what its configuration has no field for, and then the user's. */
public final class Patches {
    /** Relative to the folder in which kubeadm runs. */
    static final String FOLDER = "patches";

    private Patches() {}

    /** Each as its file's name, a space, and one line of JSON. kubeadm applies them in the order of their names. */
    public static List<String> lines(ClusterSpec spec) {
        List<KubeadmSpec.Patch> patches = new ArrayList<>();
        addOwn("kube-apiserver", spec.apiServer().component().resources(), List.of(), patches);
        addOwn("kube-controller-manager", spec.controllerManager().resources(), List.of(), patches);
        addOwn("kube-scheduler", spec.scheduler().resources(), List.of(), patches);
        addOwn(
                "etcd",
                spec.etcd().component().resources(),
                spec.etcd().component().volumes(),
                patches);
        patches.addAll(spec.kubeadm().patches());
        return IntStream.range(0, patches.size())
                .mapToObj(i -> String.format(
                        Locale.ROOT,
                        "%s%03d+%s.json %s",
                        patches.get(i).target(),
                        i,
                        patches.get(i).type(),
                        patches.get(i).patch().json()))
                .toList();
    }

    private static void addOwn(
            String pod, ResourcesSpec resources, List<ComponentSpec.Volume> volumes, List<KubeadmSpec.Patch> patches) {
        if (resources.isEmpty() && volumes.isEmpty()) {
            return;
        }
        ObjectNode patch = Yaml.object();
        ObjectNode container = patch.withArray("/spec/containers").addObject().put("name", pod);
        container.set("resources", Yaml.tree(resources.tree()));
        for (ComponentSpec.Volume volume : volumes) {
            container
                    .withArrayProperty("volumeMounts")
                    .addObject()
                    .put("name", volume.name())
                    .put("mountPath", volume.mountPath())
                    .put("readOnly", volume.readOnly());
            patch.withArray("/spec/volumes")
                    .addObject()
                    .put("name", volume.name())
                    .putObject("hostPath")
                    .put("path", volume.hostPath())
                    .put("type", volume.pathType());
        }
        patches.add(new KubeadmSpec.Patch(pod, "strategic", new Document(patch.toString())));
    }
}
