package dev.trueup.parts;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProcessFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.spec.ProxySpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A systemd service's proxy variables. They are in a file of their own, since anybody may read a unit's Environment. */
public record UnitProxy(String unit) {
    /** Tells a process that still has our variables, whose file is gone, from one that has somebody else's. */
    private static final String MARK = "TRUEUP_PROXY";

    public List<String> files() {
        return List.of(dropIn(), settings());
    }

    public void watch(Watchlist watchlist) {
        files().forEach(watchlist::read);
    }

    public void want(ManagedFiles files, Map<String, String> variables) {
        if (variables.isEmpty()) {
            files().forEach(files::unwanted);
            return;
        }
        String text = variables.entrySet().stream()
                .map(entry -> entry.getKey() + "=\"" + entry.getValue().replaceAll("[\"\\\\$`]", "\\\\$0") + "\"\n")
                .collect(Collectors.joining("", MARK + "=1\n", ""));
        files.want(dropIn(), "[Service]\nEnvironmentFile=-" + settings() + "\n").wantPrivate(settings(), text);
    }

    /** Why the service must restart although no file is newer than it: one that it read has been removed. */
    public List<String> staleness(HostFacts host) {
        return environment(host).containsKey(MARK) && !files().stream().allMatch(host::has)
                ? List.of("the removal of its proxy variables is not loaded")
                : List.of();
    }

    /** For a service whose files are right and loaded, so that only somebody else's can explain its variables. */
    public void examine(Host host, Map<String, String> wanted, Findings findings) {
        Map<String, String> running = environment(host.facts());
        if (running.isEmpty()) {
            return;
        }
        List<String> overridden = wanted.keySet().stream()
                .filter(name -> !Objects.equals(wanted.get(name), running.get(name)))
                .toList();
        List<String> foreign = running.keySet().stream()
                .filter(name -> ProxySpec.isVariable(name) && !wanted.containsKey(name))
                .sorted()
                .toList();
        if (!overridden.isEmpty()) {
            findings.refuse(
                    host.target(),
                    "%s runs with another %s than the file's; remove what overrides it (see systemctl cat %1$s), and restart it"
                            .formatted(unit, String.join(", ", overridden)));
        } else if (!foreign.isEmpty()) {
            findings.notice(
                    host.target(),
                    "%s has %s from outside the file (see systemctl cat %1$s); that is left alone"
                            .formatted(unit, String.join(", ", foreign)));
        }
    }

    private Map<String, String> environment(HostFacts host) {
        return host.unit(unit)
                .process()
                // Between systemd's fork and the exec, the process is not the service yet.
                .filter(process -> process.executable().endsWith("/" + unit))
                .map(ProcessFact::environment)
                .orElse(Map.of());
    }

    /** Sorts after the names that people give to theirs, such as http-proxy.conf, and so wins over them. */
    private String dropIn() {
        return "/etc/systemd/system/" + unit + ".service.d/zz-trueup-proxy.conf";
    }

    private String settings() {
        return "/etc/trueup/" + unit + "-proxy.env";
    }
}
