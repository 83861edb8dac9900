package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.lab.LabHost;
import dev.trueup.spec.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The processes that the proxy must reach, read from the hosts' /proc. */
public final class Processes {
    private static final List<String> EVERYWHERE = List.of("containerd", "kubelet", "kube-proxy");
    private static final List<String> CONTROL_PLANE = List.of("kube-apiserver", "kube-controller", "kube-scheduler");

    private Processes() {}

    /** The proxy variables of each, by "host process". Fails unless each runs exactly once. */
    public static Map<String, Map<String, String>> proxyVariables(TestLab lab) {
        Map<String, Map<String, String>> all = new TreeMap<>();
        pids(lab)
                .forEach((process, pid) -> all.put(
                        process,
                        lab.host(process.substring(0, process.indexOf(' ')))
                                .run("tr '\\0' '\\n' </proc/" + pid + "/environ")
                                .lines()
                                .map(line -> line.split("=", 2))
                                .filter(pair -> pair[0].toLowerCase(Locale.ROOT).endsWith("_proxy"))
                                .filter(pair -> !pair[0].equals("TRUEUP_PROXY"))
                                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
        return all;
    }

    public static Map<String, Integer> pids(TestLab lab) {
        Map<String, Integer> pids = new TreeMap<>();
        for (LabHost host : lab.nodes()) {
            List<String> names = new ArrayList<>(EVERYWHERE);
            if (host.options().roles().contains(Role.CONTROL_PLANE)) {
                names.addAll(CONTROL_PLANE);
            }
            for (String name : names) {
                List<String> found =
                        host.exec("pgrep -x " + name).stdout().lines().toList();
                assertThat(found).as("%s on %s", name, host.name()).hasSize(1);
                pids.put(host.name() + " " + name, Integer.valueOf(found.getFirst()));
            }
        }
        return pids;
    }

    /** Every process has the proxy and the exceptions, the same in both spellings. */
    public static void assertProxied(TestLab lab, String url, String... exceptions) {
        assertThat(proxyVariables(lab)).allSatisfy((process, variables) -> {
            assertThat(variables)
                    .as(process)
                    .containsAllEntriesOf(
                            Map.of("http_proxy", url, "HTTP_PROXY", url, "https_proxy", url, "HTTPS_PROXY", url))
                    .containsEntry("NO_PROXY", variables.get("no_proxy"))
                    .hasSize(6);
            assertThat(variables.getOrDefault("no_proxy", "").split(",", -1))
                    .as(process)
                    .contains(exceptions);
        });
    }

    public static void assertNotProxied(TestLab lab) {
        assertThat(proxyVariables(lab))
                .allSatisfy((process, variables) ->
                        assertThat(variables).as(process).isEmpty());
    }
}
