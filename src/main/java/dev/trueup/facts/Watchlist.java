package dev.trueup.facts;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What the parts need observed on a host and in the API. Paths may hold shell wildcards, but no spaces. */
public final class Watchlist {
    private final Set<String> contents = new TreeSet<>();
    private final Set<String> paths = new TreeSet<>();
    private final Set<String> units = new TreeSet<>();
    private final Set<String> programs = new TreeSet<>();
    private final Set<ObjectRef> objects = new LinkedHashSet<>();

    /** Files whose text is needed. */
    public Watchlist read(String... files) {
        contents.addAll(List.of(files));
        return stat(files);
    }

    /** Files and folders whose existence and age are enough. */
    public Watchlist stat(String... files) {
        paths.addAll(List.of(files));
        return this;
    }

    public Watchlist unit(String name) {
        units.add(name);
        return this;
    }

    /** A program's name, followed by the arguments that make it print its version if that is needed. */
    public Watchlist program(String commandLine) {
        programs.add(commandLine);
        return this;
    }

    public Watchlist objects(Collection<ObjectRef> refs) {
        objects.addAll(refs);
        return this;
    }

    public Set<String> contents() {
        return Collections.unmodifiableSet(contents);
    }

    public Set<String> paths() {
        return Collections.unmodifiableSet(paths);
    }

    public Set<String> units() {
        return Collections.unmodifiableSet(units);
    }

    public Set<String> programs() {
        return Collections.unmodifiableSet(programs);
    }

    public Set<ObjectRef> objects() {
        return Collections.unmodifiableSet(objects);
    }
}
