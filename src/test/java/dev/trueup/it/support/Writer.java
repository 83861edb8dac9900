package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.kubeadm.Yaml;
import dev.trueup.lab.Await;
import dev.trueup.lab.LabHost;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A client on w1 that creates ConfigMaps through the endpoint, four a second, each on a new connection and never twice. */
public final class Writer implements AutoCloseable {
    private static final String LOOP = """
            n=0
            while [ ! -e stop ]; do
              n=$((n + 1))
              server=$(awk '$1 == "server:" { print $2 }' /etc/kubernetes/kubelet.conf)
              code=$(curl -s -o /dev/null -w '%{http_code}' --max-time 20 --cacert ca --cert certificate --key key \\
                -H 'Content-Type: application/json' -d "{\\"metadata\\": {\\"name\\": \\"${PWD##*/}-$n\\"}}" \\
                "$server/api/v1/namespaces/default/configmaps")
              echo "${PWD##*/}-$n $code $(date +%T)" >>log
              sleep 0.25
            done
            """;

    private final HaLab lab;
    private final LabHost host;
    private final String name = "writer-" + UUID.randomUUID().toString().substring(0, 8);

    /** Returns once a write has been acknowledged. */
    public Writer(HaLab lab) {
        this.lab = lab;
        this.host = lab.host("w1");
        JsonNode config = Yaml.read(lab.server().orElseThrow().run("cat /etc/kubernetes/admin.conf"));
        host.shell("""
                set -e
                mkdir /run/%s && cd /run/%<s && : >log
                for file in ca certificate key; do read -r data; echo "$data" | base64 -d >"$file"; done
                cat >loop
                systemd-run --quiet --collect --unit %<s --same-dir sh loop""".formatted(name))
                .input(String.join(
                        "\n",
                        config.at("/clusters/0/cluster/certificate-authority-data")
                                .asString(),
                        config.at("/users/0/user/client-certificate-data").asString(),
                        config.at("/users/0/user/client-key-data").asString(),
                        LOOP))
                .run()
                .orFail("start the writer");
        awaitWrites();
    }

    /** The names of the ConfigMaps that the API has acknowledged so far. */
    public List<String> acknowledged() {
        return log().filter(line -> line.contains(" 201 "))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList();
    }

    /** Each as "NAME STATUS TIME". */
    public List<String> failures() {
        return log().filter(line -> !line.contains(" 201 ")).toList();
    }

    /** Waits for ten more acknowledged writes. */
    public void awaitWrites() {
        int before = acknowledged().size();
        Await.until("writes", Cluster.PATIENCE, () -> acknowledged().size() >= before + 10, () -> "" + failures());
    }

    /** Writing still works, and every acknowledged write is there. */
    public void assertNothingLost() {
        awaitWrites();
        List<String> acknowledged = acknowledged();
        Set<String> stored = lab.kubectl("get configmaps -o name").lines().collect(Collectors.toSet());
        assertThat(acknowledged)
                .filteredOn(map -> !stored.contains("configmap/" + map))
                .isEmpty();
        System.out.printf(
                "writer: %d acknowledged, %d failed %s%n",
                acknowledged.size(),
                failures().size(),
                failures().stream().limit(8).toList());
    }

    @Override
    public void close() {
        host.exec("touch /run/" + name + "/stop");
    }

    private Stream<String> log() {
        return host.run("cat /run/" + name + "/log").lines();
    }
}
