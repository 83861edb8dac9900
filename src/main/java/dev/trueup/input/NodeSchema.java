package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Type.Simple.MARK;
import static dev.trueup.input.Type.Simple.RANGES;
import static dev.trueup.input.Type.Simple.STRING;
import static dev.trueup.input.Type.Simple.TAINT;
import static dev.trueup.input.Type.Simple.TEXT;

import dev.trueup.input.Type.Choice;
import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.ListOf;
import dev.trueup.input.Type.MapOf;
import dev.trueup.input.Type.Tree;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ComponentConfig;
import dev.trueup.spec.HostSettings;
import dev.trueup.spec.KubeletSpec;
import dev.trueup.spec.Names;
import dev.trueup.spec.NetworkSpec;
import dev.trueup.spec.NodeSpec;
import dev.trueup.spec.Taint;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The fields of nodes and their network, and the records that they become. */
final class NodeSchema {
    static final Group KUBELET = Group.of(
            optional("config", new Tree(ComponentConfig.KUBELET), "The kubelet's own settings."),
            optional("args", MapOf.flags(STRING), "Its flags, which win over `config`."));

    static final Group MARKS = Group.of(
            optional("labels", MapOf.exact("KEY", MARK), "The Node's labels."),
            optional("taints", new ListOf(TAINT), "Its taints."),
            optional("annotations", MapOf.exact("KEY", MARK), "Its annotations."));

    static final Group HOST_SETTINGS = Group.of(optional("kubelet", KUBELET, "Merged over the settings for all."))
            .with(MARKS);

    static final Group NETWORK = Group.of(
            defaulted(
                    "plugin",
                    Choice.of(NetworkSpec.Plugin.class),
                    "bridge",
                    "`bridge` needs hosts on one segment; with `none` you install a pod network."),
            defaulted("pods", RANGES, "10.244.0.0/16", "Pod addresses. Each host takes a /24, or a /64 of IPv6."),
            defaulted(
                    "services",
                    RANGES,
                    "10.96.0.0/12",
                    "Service addresses: a /12 to a /28, or a /108 to a /124 of IPv6."),
            defaulted("domain", TEXT, "cluster.local", "The cluster's DNS domain."));

    private NodeSchema() {}

    static HostSettings hostSettings(Values settings) {
        return new HostSettings(kubelet(settings.group("kubelet")), marks(settings));
    }

    static KubeletSpec kubelet(Values kubelet) {
        return new KubeletSpec(kubelet.map("config", Object.class), kubelet.map("args", String.class));
    }

    static NodeSpec marks(Values node) {
        return new NodeSpec(
                node.map("labels", String.class),
                node.list("taints", Taint.class),
                node.map("annotations", String.class));
    }

    static NetworkSpec network(Values network) {
        return new NetworkSpec(
                network.get("plugin", NetworkSpec.Plugin.class), network.list("pods", Cidr.class),
                network.list("services", Cidr.class), network.get("domain", String.class));
    }

    /** A host's addresses inside the cluster, that of the primary family first. */
    static List<String> nodeAddresses(Values host, NetworkSpec network) {
        boolean ipv6First = network.services().isIpv6();
        List<String> given = host.list("nodeAddress", String.class);
        Stream<String> addresses = given.isEmpty()
                ? Stream.of(host.text("address")).filter(ipv6First ? Names::isIpv6 : Names::isIpv4)
                : given.stream();
        return addresses
                .map(Names::canonical)
                .sorted(Comparator.comparing(address -> Names.isIpv6(address) != ipv6First))
                .toList();
    }
}
