package dev.trueup.workflow.model;

import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Addon;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A stand-in for kubeadm's rendering: a few of its own flags and objects, and all that its configuration adds. */
record Kubeadm(JsonNode init, JsonNode cluster, JsonNode proxy, List<String> patches) {
    private static final Map<List<String>, Kubeadm> READ = new ConcurrentHashMap<>();

    static Kubeadm of(Run run) {
        return READ.computeIfAbsent(List.of(run.get("kubeadm_config"), run.get("kubeadm_patches")), texts -> {
            List<JsonNode> documents = Stream.of(texts.getFirst().split("(?m)^---$", -1))
                    .map(Texts::parse)
                    .toList();
            return new Kubeadm(
                    documents.get(0),
                    documents.get(1),
                    documents.get(2),
                    texts.getLast().lines().toList());
        });
    }

    String setting(String pointer) {
        return cluster.at(pointer).asString("");
    }

    String nodeName() {
        return init.at("/nodeRegistration/name").asString();
    }

    /** As JSON, which is YAML too. */
    String manifest(String name) {
        ObjectNode pod = Api.empty(ObjectRef.system("Pod", name));
        ObjectNode container =
                pod.withArray("/spec/containers").addObject().put("name", name).put("image", image(name));
        JsonNode section = section(name);
        ArrayNode command = container.putArray("command").add(name);
        ownFlags(name).forEach(command::add);
        section.path("extraArgs")
                .forEach(flag -> command.add("--" + flag.path("name").asString() + "="
                        + flag.path("value").asString("")));
        section.path("extraEnvs")
                .forEach(variable -> container.withArray("/env").add(variable));
        section.path("extraVolumes")
                .forEach(volume -> mount(
                        pod,
                        volume.path("name").asString(),
                        volume.path("hostPath").asString(),
                        volume.path("mountPath").asString()));
        if (name.equals("etcd")) {
            mount(pod, "etcd-data", Layout.ETCD_DATA, Layout.ETCD_DATA);
        }
        return patched(pod, name) + "\n";
    }

    String addon(String name) {
        Addon addon = name.equals("coredns") ? Addon.COREDNS : Addon.KUBE_PROXY;
        Map<ObjectRef, ObjectNode> objects = new LinkedHashMap<>();
        addon.objects().forEach(ref -> objects.put(ref, Api.empty(ref)));
        ObjectNode data = objects.get(addon.config()).putObject("data");
        ObjectNode spec = objects.get(addon.workload()).putObject("spec");
        ObjectNode container = spec.withArray("/template/spec/containers")
                .addObject()
                .put("name", name)
                .put("image", image(name));
        if (addon.equals(Addon.COREDNS)) {
            data.put(
                    "Corefile",
                    ".:53 {\n    kubernetes %s\n    forward . /etc/resolv.conf\n}\n"
                            .formatted(setting("/networking/dnsDomain")));
            spec.put("replicas", 2)
                    .set("strategy", Texts.object("{type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}"));
            container.set("resources", Texts.object("{requests: {cpu: 100m, memory: 70Mi}, limits: {memory: 170Mi}}"));
            patched(objects.get(addon.workload()), "corednsdeployment");
        } else {
            data.put(
                    "config.conf",
                    Yaml.write(((ObjectNode) proxy.deepCopy()).put("clusterCIDR", setting("/networking/podSubnet"))));
            spec.putObject("updateStrategy").put("type", "RollingUpdate");
        }
        return objects.values().stream().map(JsonNode::toString).collect(Collectors.joining("\n---\n", "", "\n"));
    }

    private JsonNode section(String name) {
        return cluster.at(
                switch (name) {
                    case "etcd" -> "/etcd/local";
                    case "kube-apiserver" -> "/apiServer";
                    case "kube-controller-manager" -> "/controllerManager";
                    default -> "/scheduler";
                });
    }

    private List<String> ownFlags(String name) {
        return switch (name) {
            case "etcd" ->
                List.of(
                        "--data-dir=" + Layout.ETCD_DATA,
                        "--initial-advertise-peer-urls=https://%s:2380"
                                .formatted(init.at("/localAPIEndpoint/advertiseAddress")
                                        .asString()),
                        "--cert-file=" + Layout.certificate("etcd/server"));
            case "kube-apiserver" ->
                List.of(
                        "--service-cluster-ip-range=" + setting("/networking/serviceSubnet"),
                        "--service-account-issuer=https://kubernetes.default.svc." + setting("/networking/dnsDomain"),
                        "--tls-cert-file=" + Layout.certificate("apiserver"),
                        "--tls-private-key-file=" + Layout.key("apiserver"));
            case "kube-controller-manager" ->
                List.of(
                        "--cluster-cidr=" + setting("/networking/podSubnet"),
                        "--kubeconfig=" + Layout.CONFIG + "/controller-manager.conf");
            default -> List.of("--kubeconfig=" + Layout.CONFIG + "/scheduler.conf");
        };
    }

    private String image(String name) {
        String tag = switch (name) {
            case "etcd" -> cluster.at("/etcd/local/imageTag").asString("3.5.21-0");
            case "coredns" -> "v1.12.0";
            default -> setting("/kubernetesVersion");
        };
        return setting("/imageRepository") + "/" + name + ":" + tag;
    }

    private static void mount(ObjectNode pod, String name, String hostPath, String mountPath) {
        pod.withArray("/spec/volumes")
                .addObject()
                .put("name", name)
                .putObject("hostPath")
                .put("path", hostPath);
        pod.withArray("/spec/containers/0/volumeMounts")
                .addObject()
                .put("name", name)
                .put("mountPath", mountPath);
    }

    private ObjectNode patched(ObjectNode object, String target) {
        for (String line : patches) {
            if (line.startsWith(target)) {
                if (!line.contains("+strategic.json ")) {
                    throw new IllegalStateException("the model knows only strategic patches: " + line);
                }
                merge(object, Texts.object(line.substring(line.indexOf(' ') + 1)));
            }
        }
        return object;
    }

    /** Mappings merge by key, and lists by their entries' names. */
    private static void merge(ObjectNode base, JsonNode patch) {
        patch.properties().forEach(field -> {
            switch (base.path(field.getKey())) {
                case ObjectNode inner -> merge(inner, field.getValue());
                case ArrayNode list ->
                    field.getValue()
                            .forEach(entry -> list.valueStream()
                                    .filter(present -> present.path("name").equals(entry.path("name")))
                                    .findFirst()
                                    .ifPresentOrElse(
                                            present -> merge((ObjectNode) present, entry), () -> list.add(entry)));
                default -> base.set(field.getKey(), field.getValue());
            }
        });
    }
}
