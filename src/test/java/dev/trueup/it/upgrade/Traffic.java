package dev.trueup.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.HaLab;
import dev.trueup.lab.Lab;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Clients on w1 and w2 that ask the API through the endpoint, and a Service of two pods with a budget. Each request has
 * a new connection and is never tried twice.
 */
final class Traffic implements AutoCloseable {
    static final String START =
            "[ ! -e /var/tmp/traffic ] || systemd-run --quiet --collect --unit traffic sh /var/tmp/traffic";
    static final String STOP = "systemctl stop traffic 2>/dev/null || true";

    private static final List<String> CLIENTS = List.of("w1", "w2");
    private static final String OBJECTS = """
            apiVersion: v1
            kind: Service
            metadata: {name: web}
            spec: {clusterIP: 10.96.0.80, selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}
            ---
            apiVersion: policy/v1
            kind: PodDisruptionBudget
            metadata: {name: web}
            spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              replicas: 2
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  terminationGracePeriodSeconds: 6
                  containers:
                    - name: httpd
                      image: %s
                      command: [sh, -c, 'echo hello >/tmp/index.html && exec httpd -f -p 8080 -h /tmp']
                      readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
            """.formatted(Lab.BUSYBOX_IMAGE);
    private static final String LOOP = """
            server=$(awk '$1 == "server:" { print $2 }' /etc/kubernetes/kubelet.conf)
            ask() { echo "$1 $(shift; curl -s -o /dev/null -w '%{http_code}' --max-time 20 "$@") $(date +%T)" >>/var/tmp/traffic.log; }
            while sleep 0.25; do
              ask api --cacert /etc/kubernetes/pki/ca.crt --cert /var/lib/kubelet/pki/kubelet-client-current.pem "$server/api/v1/nodes/$(hostname)"
              ask service http://10.96.0.80/
            done
            """;

    private final HaLab lab;

    Traffic(HaLab lab) {
        this.lab = lab;
        deploy(lab);
        for (String name : CLIENTS) {
            lab.host(name).run("timeout 60 sh -c 'until curl -sf -m 1 10.96.0.80; do sleep 0.2; done'");
            lab.host(name)
                    .shell(STOP + "; cat >/var/tmp/traffic; : >/var/tmp/traffic.log; " + START)
                    .input(LOOP)
                    .run()
                    .orFail("start a client");
        }
    }

    /** The Service, its pods and their budget, without any client. */
    static void deploy(HaLab lab) {
        lab.host("cp1")
                .shell("kubectl apply -f - && kubectl rollout status deployment web --timeout 120s")
                .input(OBJECTS)
                .run()
                .orFail("deploy the Service");
    }

    void assertNoneFailed(String during) {
        List<String> log = CLIENTS.stream()
                .flatMap(name ->
                        lab.host(name).run("cat /var/tmp/traffic.log").lines().map(line -> line + " on " + name))
                .toList();
        Map<String, Long> counts = log.stream()
                .collect(Collectors.groupingBy(
                        line -> line.substring(0, line.indexOf(' ') + 4), TreeMap::new, Collectors.counting()));
        System.out.println("requests during " + during + ", by target and status: " + counts);
        assertThat(log).filteredOn(line -> !line.contains(" 200 ")).isEmpty();
        assertThat(counts.values()).hasSize(2).allMatch(count -> count > 100);
    }

    @Override
    public void close() {
        CLIENTS.forEach(name -> lab.host(name).exec(STOP + "; rm -f /var/tmp/traffic"));
    }
}
