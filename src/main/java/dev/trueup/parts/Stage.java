package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Target;

/** The milestones by which parts wait for each other. */
public final class Stage {
    /** The API server is ready and lets administrators in. */
    public static final Milestone API = new Milestone("api", Target.CLUSTER);

    /** kubeadm's own phases can use the API. */
    public static final Milestone ADMIN_ACCESS = new Milestone("admin access", Target.CLUSTER);

    /** Everything that a joining node reads or relies on is there. */
    public static final Milestone JOINABLE = new Milestone("joinable", Target.CLUSTER);

    /** Whatever kubelets are about to give pods as their name server answers. */
    public static final Milestone DNS_FOR_PODS = new Milestone("DNS for pods", Target.CLUSTER, Milestone.Need.STRICT);

    /** The endpoint leads to this cluster's API. */
    public static final Milestone ENDPOINT = new Milestone("endpoint", Target.CLUSTER);

    /** etcd is healthy, with all its new members. */
    public static final Milestone STORAGE = new Milestone("storage", Target.CLUSTER);

    /** The control plane runs with its new settings, so that they may be stored for kubeadm. */
    public static final Milestone CONTROL_PLANE_TRIED =
            new Milestone("control plane tried", Target.CLUSTER, Milestone.Need.PRECAUTION);

    /** The same for the kubelets that were running. */
    public static final Milestone KUBELETS_TRIED =
            new Milestone("kubelets tried", Target.CLUSTER, Milestone.Need.PRECAUTION);

    /** Every running containerd pulls images as the file says, with its proxy, logins and CAs. */
    public static final Milestone PULLS = new Milestone("pulls", Target.CLUSTER, Milestone.Need.PRECAUTION);

    private Stage() {}

    public static Milestone packages(Host host) {
        return new Milestone("packages", host.target());
    }

    /** The kernel's settings are right and the endpoint's name resolves. */
    public static Milestone system(Host host) {
        return new Milestone("system", host.target());
    }

    /** A Kubernetes program is installed in the wanted version. */
    public static Milestone program(Host host, String name) {
        return new Milestone(name, host.target());
    }

    public static Milestone runtime(Host host) {
        return new Milestone("runtime", host.target());
    }

    /** kubeadm has checked a new control-plane host and pulled its images. */
    public static Milestone preflight(Host host) {
        return new Milestone("preflight", host.target());
    }

    /** Certificates and kubeconfigs are in place. */
    public static Milestone credentials(Host host) {
        return new Milestone("credentials", host.target());
    }

    /** The kubelet is configured, and runs if it has credentials. */
    public static Milestone kubelet(Host host) {
        return new Milestone("kubelet service", host.target());
    }

    /** The host is out of service, so that its kubelet and runtime may change their versions. */
    public static Milestone drained(Host host) {
        return new Milestone("drained", host.target(), Milestone.Need.STRICT);
    }

    /** The host's kubelet is a member of the cluster. */
    public static Milestone joined(Host host) {
        return new Milestone("joined", host.target());
    }
}
