package dev.trueup.workflow.model;

import dev.trueup.kubeadm.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts units from their files. */
final class Systemd {
    static final String KUBELET_CONFIG = "/var/lib/kubelet/config.yaml";
    static final String DNS_ADDRESS = "trueup-dns-address@";

    private static final String UNITS = "/etc/systemd/system/";

    /** What a program reads beside its unit's files, and cannot start without. */
    private static final Map<String, List<String>> INPUTS = Map.of(
            "kubelet", List.of(KUBELET_CONFIG, "/var/lib/kubelet/kubeadm-flags.env"),
            "containerd", List.of("/etc/containerd/config.toml", World.TRUST_BUNDLE),
            "trueup-host", List.of("/etc/trueup/host.sh", "/etc/trueup/host.env", "/etc/sysctl.d/99-trueup.conf"),
            "trueup-network", List.of("/etc/trueup/network.sh", "/etc/trueup/network.env", "/etc/trueup/routes"));

    private Systemd() {}

    static String unitFile(String unit) {
        return UNITS + unit.replaceFirst("@.*", "@") + ".service";
    }

    static void reboot(World world, Machine host) {
        host.units.clear();
        host.staticPods.clear();
        host.proxyRules.clear();
        host.enabled.forEach(unit -> restart(world, host, unit));
    }

    /** Says whether it runs afterwards. */
    static boolean restart(World world, Machine host, String unit) {
        host.units.remove(unit);
        List<String> paths = new ArrayList<>(List.of(unitFile(unit)));
        paths.addAll(host.startingWith(UNITS + unit + ".service.d/"));
        List<String> settings = paths.stream()
                .flatMap(path -> host.text(path).orElse("").lines())
                .toList();
        paths.addAll(INPUTS.getOrDefault(unit, List.of()));
        boolean lockedOut =
                unit.equals("kubelet") && !host.has(Layout.KUBELET_CONF) && !host.has(Layout.BOOTSTRAP_CONF);
        if (lockedOut || !paths.stream().allMatch(host::has)) {
            return false;
        }
        Map<String, String> environment = new TreeMap<>(Map.of("PATH", "/usr/bin"));
        values(settings, "EnvironmentFile")
                .forEach(path -> environment.putAll(
                        variables(host.text(path.replaceFirst("^-", "")).orElse(""))));
        List<String> arguments = words(values(settings, "ExecStart").getLast())
                .flatMap(word ->
                        word.startsWith("$") ? words(environment.getOrDefault(word.substring(1), "")) : Stream.of(word))
                .toList();
        paths.add(arguments.getFirst());
        Map<String, String> loaded = new TreeMap<>();
        paths.forEach(path -> host.text(path).ifPresent(text -> loaded.put(path, text)));
        host.units.put(unit, new Running(world.tick(), arguments, environment, loaded));
        if (unit.equals("kubelet")) {
            StaticPods.catchUp(world, host);
        }
        return true;
    }

    private static List<String> values(List<String> lines, String key) {
        return lines.stream()
                .filter(line -> line.startsWith(key + "="))
                .map(line -> line.substring(key.length() + 1))
                .toList();
    }

    private static Map<String, String> variables(String text) {
        return text.lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1].replaceAll("^\"|\"$|\\\\(.)", "$1")));
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty());
    }
}
