package dev.trueup.kubeadm;

/** kubeadm's standard paths and ports. */
public final class Layout {
    public static final String CONFIG = "/etc/kubernetes";
    public static final String PKI = CONFIG + "/pki";
    public static final String CA = PKI + "/ca.crt";
    public static final String ADMIN_CONF = CONFIG + "/admin.conf";
    public static final String SUPER_ADMIN_CONF = CONFIG + "/super-admin.conf";
    public static final String KUBELET_CONF = CONFIG + "/kubelet.conf";
    public static final String BOOTSTRAP_CONF = CONFIG + "/bootstrap-kubelet.conf";
    public static final String MANIFESTS = CONFIG + "/manifests";
    public static final String KUBELET_CLIENT_PEM = "/var/lib/kubelet/pki/kubelet-client-current.pem";
    public static final String ETCD_DATA = "/var/lib/etcd";
    public static final String ETCD_MEMBER = ETCD_DATA + "/member";
    public static final String ETCD_LOG = ETCD_MEMBER + "/wal";
    /** Written when a kubelet's kubeconfig is pointed elsewhere; the kubelet's own rewrites of that file mean nothing. */
    public static final String ENDPOINT_MOVED = "/etc/trueup/endpoint";

    public static final String CRI_SOCKET = "unix:///var/run/containerd/containerd.sock";

    /** Stands in for the default under /usr/libexec where /usr is read-only. */
    static final String WRITABLE_PLUGIN_DIR = "/opt/libexec/kubernetes/kubelet-plugins/volume/exec/";

    public static final int API_PORT = 6443;
    public static final int ETCD_CLIENT_PORT = 2379;
    public static final int ETCD_PEER_PORT = 2380;
    public static final int KUBELET_PORT = 10250;

    private Layout() {}

    public static String manifest(String component) {
        return MANIFESTS + "/" + component + ".yaml";
    }

    public static String certificate(String name) {
        return PKI + "/" + name + ".crt";
    }

    public static String key(String name) {
        return PKI + "/" + name + ".key";
    }
}
