package dev.trueup.parts.controlplane;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.KubeletSettings;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Diffs;
import dev.trueup.parts.EndpointMove;
import dev.trueup.parts.Kubeconfig;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.Versions;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The ConfigMaps and RBAC that kubeadm init leaves in the API, on which joins and upgrades rely. */
public final class ClusterObjectsPart implements Part {
    private static final ObjectRef KUBEADM_CONFIG = Membership.KUBEADM_CONFIG;

    private static final ObjectRef KUBELET_CONFIG = ObjectRef.system("ConfigMap", "kubelet-config");
    private static final ObjectRef CLUSTER_INFO = EndpointMove.CLUSTER_INFO;
    private static final ObjectRef ADMINS = binding("kubeadm:cluster-admins");

    private static final List<ObjectRef> KUBEADM_OBJECTS = withReaders(KUBEADM_CONFIG, "kubeadm:nodes-kubeadm-config");
    private static final List<ObjectRef> KUBELET_OBJECTS = withReaders(KUBELET_CONFIG, "kubeadm:kubelet-config");

    /** The fields of ClusterConfiguration that shape the cluster; kubeadm fills the others in. */
    private static final List<String> COMPARED = List.of(
            "kubernetesVersion",
            "certificateValidityPeriod",
            "controlPlaneEndpoint",
            "imageRepository",
            "networking",
            "etcd",
            "proxy",
            "dns",
            "apiServer",
            "controllerManager",
            "scheduler");

    private static ObjectRef binding(String name) {
        return ObjectRef.clusterWide("ClusterRoleBinding", name);
    }

    private static List<ObjectRef> withReaders(ObjectRef configMap, String role) {
        return List.of(
                configMap,
                new ObjectRef("Role", configMap.namespace(), role),
                new ObjectRef("RoleBinding", configMap.namespace(), role));
    }

    private static List<ObjectRef> bootstrapObjects(ClusterSpec spec) {
        List<ObjectRef> objects = new ArrayList<>(withReaders(CLUSTER_INFO, "kubeadm:bootstrap-signer-clusterinfo"));
        objects.add(ObjectRef.clusterWide("ClusterRole", "kubeadm:get-nodes"));
        Stream.of(
                        "get-nodes",
                        "kubelet-bootstrap",
                        "node-autoapprove-bootstrap",
                        "node-autoapprove-certificate-rotation")
                .forEach(name -> objects.add(binding("kubeadm:" + name)));
        if (spec.release().bindsApiServerToKubelets()) {
            objects.add(binding("kubeadm:apiserver-kubelet-client"));
        }
        return objects;
    }

    @Override
    public String name() {
        return "control-plane";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist
                .objects(List.of(ADMINS))
                .objects(KUBEADM_OBJECTS)
                .objects(KUBELET_OBJECTS)
                .objects(bootstrapObjects(spec));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        if (situation.api().isEmpty()) {
            findings.defer(Target.CLUSTER, "kubeadm's ConfigMaps and RBAC", "the API answers", Disruption.NONE);
            return;
        }
        if (Versions.isControlPlaneBehind(situation)) {
            findings.defer(
                    Target.CLUSTER,
                    "kubeadm's ConfigMaps and RBAC",
                    Versions.controlPlaneAwaited(situation),
                    Disruption.NONE);
            return;
        }
        ApiFacts api = situation.api().get();
        Host host = situation.controlPlane();
        findings.change(restoring(api, "let administrators in", List.of(ADMINS))
                .follows(Stage.API, Stage.program(host, "kubectl"), Stage.credentials(host))
                .provides(Stage.ADMIN_ACCESS, Stage.JOINABLE)
                .then(RunScript.on(host.name(), Scripts.api(ClusterObjectsPart.class, "bind-admins", situation))));
        findings.change(inPhase(
                situation,
                kubeadmConfig(situation, api).follows(Stage.CONTROL_PLANE_TRIED),
                phase("upload-kubeadm-config", situation)));
        ObjectNode patch = Yaml.object();
        patch.putObject("data").put("kubelet", Yaml.write(KubeletSettings.shared(situation.spec())));
        findings.change(inPhase(
                situation,
                kubeletConfig(situation, api).follows(Stage.KUBELETS_TRIED),
                phase("upload-kubelet-config", situation).with("kubelet_patch", patch.toString())));
        findings.change(inPhase(
                situation,
                bootstrap(situation, api),
                phase("allow-joins", situation).with("token_description", KubeadmConfig.TOKEN_DESCRIPTION)));
    }

    private static Change.Builder kubeadmConfig(Situation situation, ApiFacts api) {
        Change.Builder change = restoring(api, "store kubeadm's configuration", KUBEADM_OBJECTS);
        JsonNode wanted = KubeadmConfig.cluster(situation.spec(), Scripts.circumstances(situation));
        api.data(KUBEADM_CONFIG, "ClusterConfiguration")
                .ifPresent(text -> compare(change, KUBEADM_CONFIG, shaping(Yaml.read(text)), shaping(wanted)));
        return change;
    }

    private static JsonNode shaping(JsonNode config) {
        // kubeadm leaves these out of its lists' entries when they are not set.
        config.findParents("name")
                .forEach(entry -> ((ObjectNode) entry)
                        .removeIf(value -> value.isValueNode()
                                && (value.isBoolean()
                                        ? !value.asBoolean()
                                        : value.asString("").isEmpty())));
        if (config instanceof ObjectNode root
                && root.path("certificateValidityPeriod").asString("").equals("8760h0m0s")) {
            root.remove("certificateValidityPeriod");
        }
        return ConfigTrees.withoutPlaceholders(config) instanceof ObjectNode object ? object.retain(COMPARED) : config;
    }

    private static Change.Builder kubeletConfig(Situation situation, ApiFacts api) {
        Change.Builder change = restoring(api, "store the kubelets' configuration", KUBELET_OBJECTS);
        JsonNode wanted = KubeletSettings.essence(KubeletSettings.shared(situation.spec()));
        api.data(KUBELET_CONFIG, "kubelet")
                .ifPresent(text -> compare(change, KUBELET_CONFIG, KubeletSettings.essence(Yaml.read(text)), wanted));
        return change;
    }

    private static Change.Builder bootstrap(Situation situation, ApiFacts api) {
        Change.Builder change = restoring(api, "let nodes join", bootstrapObjects(situation.spec()));
        Optional<X509Certificate> ca =
                Membership.authority(situation.controlPlane().facts());
        api.data(CLUSTER_INFO, "kubeconfig").ifPresent(text -> {
            boolean sound = Kubeconfig.parse(text, _ -> Optional.empty())
                    .filter(info -> info.endpoint().equals(situation.facts().endpoint()))
                    .flatMap(Kubeconfig::authority)
                    .flatMap(published -> ca.map(own -> Certificates.sameAuthority(own, published)))
                    .orElse(false);
            if (!sound) {
                change.because(CLUSTER_INFO + " does not give this cluster's endpoint and CA");
            }
        });
        return change;
    }

    private static Change.Builder restoring(ApiFacts api, String title, List<ObjectRef> objects) {
        Change.Builder change = Change.on(Target.CLUSTER, title);
        List<ObjectRef> missing =
                objects.stream().filter(ref -> api.object(ref).isEmpty()).toList();
        if (missing.size() == objects.size() && objects.size() > 1) {
            return change.because(missing.getFirst() + " and its RBAC are missing");
        }
        missing.forEach(ref -> change.because(ref + " is missing"));
        return change;
    }

    private static void compare(Change.Builder change, ObjectRef ref, JsonNode present, JsonNode wanted) {
        if (!ConfigTrees.same(present, wanted)) {
            change.because(ref + " differs").diff(Diffs.unified(ref.toString(), present, wanted));
        }
    }

    private static Script phase(String name, Situation situation) {
        return Scripts.phases(ClusterObjectsPart.class, name, situation);
    }

    private static Change.Builder inPhase(Situation situation, Change.Builder change, Script script) {
        Host host = situation.controlPlane();
        return change.follows(
                        Stage.API, Stage.ENDPOINT, Stage.ADMIN_ACCESS, Stage.system(host), Stage.credentials(host))
                .follows(Stage.program(host, "kubeadm"), Stage.program(host, "kubectl"))
                .provides(Stage.JOINABLE)
                .then(RunScript.on(host.name(), script));
    }
}
