package dev.trueup.workflow.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One host of the model. A program is a file that holds its version. */
final class Machine {
    record File(String text, Instant modified) {}

    final String address;
    final TreeMap<String, File> files = new TreeMap<>();
    final Set<String> enabled = new TreeSet<>();
    final Map<String, Running> units = new TreeMap<>();
    final Map<String, Running> staticPods = new TreeMap<>();
    /** The modes of kube-proxy whose rules are in the kernel. */
    final Set<String> proxyRules = new TreeSet<>();

    Machine(String address) {
        this.address = address;
    }

    Machine copy() {
        Machine copy = new Machine(address);
        copy.files.putAll(files);
        copy.enabled.addAll(enabled);
        copy.units.putAll(units);
        copy.staticPods.putAll(staticPods);
        copy.proxyRules.addAll(proxyRules);
        return copy;
    }

    boolean has(String path) {
        return files.containsKey(path);
    }

    Optional<String> text(String path) {
        return Optional.ofNullable(files.get(path)).map(File::text);
    }

    List<String> startingWith(String prefix) {
        return List.copyOf(files.subMap(prefix, prefix + Character.MAX_VALUE).keySet());
    }

    Optional<String> findProgram(String name) {
        return Stream.of(name, "/usr/local/bin/" + name, "/usr/bin/" + name)
                .filter(this::has)
                .findFirst();
    }

    Optional<Running> unit(String name) {
        return Optional.ofNullable(units.get(name));
    }

    /** The name under which its kubelet registers. */
    Optional<String> nodeName() {
        return unit("kubelet").flatMap(kubelet -> kubelet.flag("hostname-override"));
    }
}
