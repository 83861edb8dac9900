package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.kube.Kubectl;
import dev.trueup.kubeadm.Circumstances;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.NodeIdentity;
import dev.trueup.kubeadm.Patches;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import java.util.Map;

/** The shell functions that parts' scripts share. */
public final class Scripts {
    /** The list of what trueup put on a host, as ownership.sh keeps it. */
    public static final String LEDGER = "/var/lib/trueup/v1/installed";

    private Scripts() {}

    /** A script that can wait for conditions and show logs. */
    public static Script watching(Class<?> owner, String name) {
        return watching(Script.of(owner, name));
    }

    public static Script watching(Script script) {
        return script.using(Script.of(Scripts.class, "watching"));
    }

    /** A watching script that can also call {@code stop_process}. */
    public static Script stopping(Script script) {
        return script.using(watching(Scripts.class, "stopping"));
    }

    /** A watching script that can also call {@code kube} on the control plane. */
    public static Script api(Class<?> owner, String name, Situation situation) {
        return Kubectl.in(watching(owner, name), situation.controlPlane().address());
    }

    /** An API script that can also call {@code phase}, which is kubeadm init phase with the wanted configuration. */
    public static Script phases(Class<?> owner, String name, Situation situation) {
        return withPhases(api(owner, name, situation), situation.spec(), circumstances(situation));
    }

    public static Script withPhases(Script script, ClusterSpec spec, Circumstances circumstances) {
        return script.using(Script.of(Scripts.class, "kubeadm")
                .with("kubeadm_config", KubeadmConfig.init(spec, circumstances))
                .with(
                        "kubeadm_etcd_config",
                        spec.isStacked() ? "" : KubeadmConfig.forEtcd(spec, circumstances, Map.of()))
                .with("kubeadm_patches", Patches.lines(spec))
                .with("prints_addons", Boolean.toString(spec.release().printsAddons())));
    }

    /** Gives a script {@code claim}, which must be called before a file is put on a host. */
    public static Script owning(Script script) {
        return script.using(Script.of(Scripts.class, "ownership"));
    }

    /** Prints a unit's last log lines. */
    public static Script unitLog(String unit) {
        return watching(Scripts.class, "show-unit").with("unit", unit);
    }

    /** Prints the events and last log lines of an add-on's pods. */
    public static Script podLog(Situation situation, String app) {
        return api(Scripts.class, "show-pods", situation).with("app", app);
    }

    public static NodeIdentity identity(Host host) {
        return new NodeIdentity(
                host.spec(), host.address(), host.facts().system().readOnlyUsr());
    }

    public static Circumstances circumstances(Situation situation) {
        Host host = situation.controlPlane();
        return new Circumstances(
                identity(host),
                situation.facts().endpoint(),
                ProxyVariables.of(situation),
                !Encryption.of(situation, host).next().isEmpty(),
                Etcd.of(situation).servers());
    }
}
