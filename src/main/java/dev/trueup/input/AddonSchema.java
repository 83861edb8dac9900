package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Type.Simple.BOOLEAN;
import static dev.trueup.input.Type.Simple.INTEGER;
import static dev.trueup.input.Type.Simple.STRING;
import static dev.trueup.input.Type.Simple.TEXT;
import static dev.trueup.input.Type.Simple.WORDS;

import dev.trueup.input.Type.Choice;
import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.Tree;
import dev.trueup.spec.ComponentConfig;
import dev.trueup.spec.DnsSpec;
import dev.trueup.spec.KubeProxySpec;

/** The fields of kube-proxy and the DNS, and the records that they become. */
final class AddonSchema {
    static final Group KUBE_PROXY = Group.of(
            defaulted("mode", Choice.of(KubeProxySpec.Mode.class), "iptables", "How Services are routed."),
            optional("config", new Tree(ComponentConfig.KUBE_PROXY), "kube-proxy's own settings."),
            optional(
                    "replacement",
                    TEXT,
                    "With `disabled`: the `NAMESPACE/DAEMONSET` that routes Services instead, or `none`."));

    private static final Group NODE_LOCAL = Group.of(
            defaulted("enabled", BOOLEAN, "false", "Whether pods ask a cache on their own node."),
            defaulted("address", TEXT, "169.254.20.10", "Where the cache listens."));

    static final Group DNS = Group.of(
            defaulted("disabled", BOOLEAN, "false", "Removes CoreDNS."),
            optional("replicas", INTEGER, "How many pods CoreDNS has."),
            optional("resources", ControlPlaneSchema.RESOURCES, "Requests and limits, over kubeadm's."),
            optional("upstreams", WORDS, "Name servers for names outside the cluster, instead of the hosts' own."),
            optional("blocks", STRING, "More server blocks for the Corefile."),
            optional("nodeLocal", NODE_LOCAL, "A cache on every node."));

    private AddonSchema() {}

    static KubeProxySpec kubeProxy(Values proxy) {
        return new KubeProxySpec(
                proxy.get("mode", KubeProxySpec.Mode.class),
                proxy.map("config", Object.class),
                proxy.find("replacement", String.class));
    }

    static DnsSpec dns(Values dns) {
        Values local = dns.group("nodeLocal");
        return new DnsSpec(
                dns.get("disabled", Boolean.class),
                dns.find("replicas", Integer.class),
                ControlPlaneAssembler.resources(dns.group("resources")),
                dns.list("upstreams", String.class),
                dns.find("blocks", String.class),
                new DnsSpec.NodeLocal(local.get("enabled", Boolean.class), local.get("address", String.class)));
    }
}
