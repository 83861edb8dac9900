package dev.trueup.engine;

import dev.trueup.facts.Watchlist;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.Optional;
import java.util.Set;

/** One managed thing. It says what it needs observed, and compares that with the file without any I/O. */
public interface Part {
    /** What --only calls it; parts that belong together share a name. */
    String name();

    /** Adds the files, units, programs and objects that the part compares. */
    void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist);

    /** A script that joins the host's probe and reports what no file says, by calling {@code report KEY VALUE}. */
    default Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.empty();
    }

    /** Hosts that this part is taking apart, and that the others therefore do not see. */
    default Set<String> withholds(Situation situation) {
        return Set.of();
    }

    void plan(Situation situation, Findings findings);
}
