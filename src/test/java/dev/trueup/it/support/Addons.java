package dev.trueup.it.support;

import dev.trueup.lab.Await;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.remote.Resources;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Readings of kube-proxy and the DNS from the running system. */
public record Addons(Cluster cluster) {
    /** What {@link #startNameServers} starts. It is ready on every node, as a replacement of kube-proxy must be. */
    public static final String DAEMON_SET = "outside/name-servers";

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** On every host, port 5301 says that far.example is 192.0.2.1, and port 5302 that it is 192.0.2.2. */
    public void startNameServers() {
        String manifest = Resources.text(Addons.class, "name-servers.yaml").replace("${image}", coreDns("{..image}"));
        cluster.lab()
                .lab()
                .kubectl(List.of("apply", "-f", "-"))
                .input(manifest)
                .run()
                .orFail("start name servers");
        cluster.lab().kubectl("-n", "outside", "rollout", "status", "daemonset/name-servers", "--timeout=2m");
    }

    /** A part of CoreDNS's Deployment, by JSONPath. */
    public String coreDns(String path) {
        return cluster.system("get", "deployment/coredns", "-o", "jsonpath=" + path);
    }

    /** A part of each ready pod of an add-on that is not on its way out, by Go template. */
    public List<String> pods(String app, String part) {
        String template = "{{range .items}}{{if not .metadata.deletionTimestamp}}{{$pod := .}}"
                + "{{range .status.containerStatuses}}{{if .ready}}{{with $pod}}{{println (" + part + ")}}{{end}}"
                + "{{end}}{{end}}{{end}}{{end}}";
        return cluster.system("get", "pods", "-l", "k8s-app=" + app, "-o", "go-template=" + template)
                .lines()
                .toList();
    }

    public List<String> podNames(String app) {
        return pods(app, ".metadata.name");
    }

    /** Starts a pod on w2 that sleeps, in the namespace of the name servers. */
    public void startPod(String name) {
        String overrides = "{\"spec\": {\"nodeName\": \"w2\", \"terminationGracePeriodSeconds\": 0,"
                + " \"tolerations\": [{\"operator\": \"Exists\"}]}}";
        cluster.lab()
                .kubectl(
                        "-n",
                        "outside",
                        "run",
                        name,
                        "--image=" + Lab.BUSYBOX_IMAGE,
                        "--overrides=" + overrides,
                        "--",
                        "sleep",
                        "1000d");
        // After several restarts of the API server, a kubelet's watch backs off for up to a minute.
        cluster.lab().kubectl("-n", "outside", "wait", "pod/" + name, "--for=condition=Ready", "--timeout=3m");
    }

    /** Returns when its processes have ended. */
    public void stopPod(String name) {
        cluster.lab().kubectl("-n", "outside", "delete", "pod/" + name, "--grace-period=1");
    }

    /** What nslookup says in such a pod, the name server included. */
    public String lookUp(String pod, String name) {
        return cluster.lab()
                .lab()
                .kubectl(List.of("-n", "outside", "exec", pod, "--", "timeout", "5", "nslookup", name + "."))
                .run()
                .stdout();
    }

    /** Waits, since kube-proxy takes a moment to learn of new DNS pods. */
    public void assertResolves(String pod, String name, String... words) {
        Await.until(
                "an answer for " + name + " with " + List.of(words),
                PATIENCE,
                () -> Stream.of(words).allMatch(lookUp(pod, name)::contains),
                () -> lookUp(pod, name));
    }

    /** The names of a host's chains and nftables tables. */
    public static String rules(LabHost host) {
        return host.run(
                "{ iptables-save; ip6tables-save; } | grep '^:'; ! command -v nft >/dev/null || nft list tables");
    }
}
