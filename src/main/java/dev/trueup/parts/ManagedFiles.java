package dev.trueup.parts;

import dev.trueup.engine.Change;
import dev.trueup.engine.Host;
import dev.trueup.facts.HostFacts;
import dev.trueup.remote.Script;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Files that a part wants on a host, compared with those that are there. */
public final class ManagedFiles {
    /** Starts every file of ours whose format has comments; the number is the version of this mark. */
    public static final String HEADER = "# Managed by trueup (format 1). Edits are overwritten.\n";

    private final HostFacts host;
    private final Map<String, String> writes = new LinkedHashMap<>();
    private final List<String> removals = new ArrayList<>();
    private final Set<String> closed = new HashSet<>();
    private final List<String> missing = new ArrayList<>();
    private final List<String> reasons = new ArrayList<>();
    private final StringBuilder diff = new StringBuilder();

    public ManagedFiles(Host host) {
        this.host = host.facts();
    }

    /** Wants exactly this text, under the header. */
    public ManagedFiles want(String path, String text) {
        return want(path, HEADER + text, present -> present.equals(HEADER + text));
    }

    /** The same, in a file that only root may read. */
    public ManagedFiles wantPrivate(String path, String text) {
        return want(path, text).onlyForRoot(path);
    }

    /** Has a wanted file written so that only root may read it. */
    public ManagedFiles onlyForRoot(String path) {
        closed.add(path);
        return this;
    }

    /** Wants this text, but leaves alone any that means the same. */
    public ManagedFiles want(String path, String text, Predicate<String> equivalent) {
        return want(path, text, equivalent, UnaryOperator.identity());
    }

    /** The same, with both sides of the diff passed through a function that drops what means nothing. */
    public ManagedFiles want(String path, String text, Predicate<String> equivalent, UnaryOperator<String> shown) {
        Optional<String> present = host.text(path);
        if (present.isEmpty()) {
            missing.add(path);
            writes.put(path, text);
        } else if (!equivalent.test(present.get())) {
            reasons.add(path + " differs");
            diff.append(Diffs.unified(path, shown.apply(present.get()), shown.apply(text)));
            writes.put(path, text);
        }
        return this;
    }

    /** Wants a file gone, if it is ours. */
    public ManagedFiles unwanted(String path) {
        if (host.text(path).filter(text -> text.startsWith(HEADER)).isPresent()) {
            reasons.add(path + " is no longer wanted");
            removals.add(path);
        }
        return this;
    }

    public boolean differ() {
        return !writes.isEmpty() || !removals.isEmpty();
    }

    /** Adds the reasons and the diff to a change. */
    public Change.Builder explain(Change.Builder change) {
        if (!missing.isEmpty()) {
            change.because("missing: " + String.join(", ", missing));
        }
        return change.because(reasons).diff(diff.toString());
    }

    /** Only puts the files right. */
    public Script script() {
        Script script = Script.of(ManagedFiles.class, "write-files")
                .with("writes", Integer.toString(writes.size()))
                .with("removals", removals);
        int index = 0;
        for (Map.Entry<String, String> file : writes.entrySet()) {
            script = script.with("path_" + index, file.getKey())
                    .with("text_" + index, file.getValue())
                    .with("umask_" + index, closed.contains(file.getKey()) ? "077" : "022");
            index++;
        }
        return Scripts.owning(script);
    }

    /** Puts the files right and then runs another script, as one step. */
    public Script before(Script next) {
        return next.using(script());
    }
}
