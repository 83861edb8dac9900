package dev.trueup.parts.endpoint;

import dev.trueup.engine.Change;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Services;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Script;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A program of the distribution under a unit of ours. The unit copies the configuration to /run whenever it starts or
 * reloads the program, which reads that copy; so the copy says what is loaded.
 */
record Daemon(String unit, String configName) {
    private static final String FOLDER = "/etc/trueup/";

    void watch(Watchlist watchlist) {
        watchlist.read(unitFile(), config(), loadedConfig()).unit(unit);
    }

    /** Whether any trace of it is on the host. */
    boolean isOn(Host host) {
        return host.facts().has(unitFile()) || host.facts().has(config()) || runsOn(host);
    }

    boolean runsOn(Host host) {
        return host.facts().unit(unit).active();
    }

    /** The configuration that is loaded, followed by the one that is written. */
    String presentText(Host host) {
        return host.facts().text(loadedConfig()).orElse("")
                + host.facts().text(config()).orElse("");
    }

    /** A template among the resources, with each @NAME@ replaced. */
    String render(Map<String, String> values) {
        return Pattern.compile("@([A-Z_]+)@")
                .matcher(Resources.text(Daemon.class, configName))
                .replaceAll(name -> Matcher.quoteReplacement(Objects.requireNonNull(values.get(name.group(1)))));
    }

    /** Starts it with a configuration, or has it load that without a restart. */
    Change.Builder run(Host host, String what, String text) {
        HostFacts facts = host.facts();
        String unitText = Resources.text(Daemon.class, unit + ".service");
        ManagedFiles files = new ManagedFiles(host).want(unitFile(), unitText).want(config(), text);
        Change.Builder change = files.explain(Change.on(host.target(), (runsOn(host) ? "update " : "start ") + what));
        if (!files.differ() && runsOn(host) && !facts.text(loadedConfig()).equals(facts.text(config()))) {
            change.because(config() + " is written but not loaded");
        }
        List<String> staleness = Services.staleness(facts, unit, List.of(unitFile()));
        boolean restart =
                !staleness.isEmpty() || !facts.text(unitFile()).equals(Optional.of(ManagedFiles.HEADER + unitText));
        if (restart && runsOn(host)) {
            change.restarts(what);
        }
        Services.explainBoot(facts, unit, change.because(staleness));
        Script load = Script.of(Daemon.class, "load-daemon").using(Services.activate(unit, files, restart));
        return change.follows(Stage.packages(host)).then(RunScript.on(host.name(), load));
    }

    Change.Builder remove(Host host, String what, String reason) {
        Script script = Scripts.owning(Script.of(Daemon.class, "remove-daemon"))
                .with("unit", unit)
                .with("files", List.of(config(), unitFile()));
        Change.Builder change = Change.on(host.target(), "remove " + what).because(reason);
        if (runsOn(host)) {
            change.restarts("connections through " + what);
        }
        return change.then(RunScript.on(host.name(), script));
    }

    String config() {
        return FOLDER + configName;
    }

    private String loadedConfig() {
        return "/run/" + unit + "/" + configName;
    }

    private String unitFile() {
        return "/etc/systemd/system/" + unit + ".service";
    }
}
