package dev.trueup.cli;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Target;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans and their surroundings, for the tests of what shows them. */
final class Plans {
    static final List<String> HOSTS = List.of("cp1", "w2", "w1");
    static final Scrubber SCRUB =
            new Scrubber(text -> text.replace("t0ken", "***"), text -> text.replaceAll("t0ken|hunter2", "***"));
    static final Plan EMPTY = of();

    private Plans() {}

    static Change.Builder change(String host, String title) {
        return Change.on(Target.host(host), title).because("it is missing");
    }

    static Plan of(Change.Builder... changes) {
        return findings(changes).toPlan(Map.of());
    }

    static Findings findings(Change.Builder... changes) {
        var findings = new Findings();
        Stream.of(changes).forEach(findings::change);
        return findings;
    }
}
