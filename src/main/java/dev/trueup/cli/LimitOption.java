package dev.trueup.cli;

import dev.trueup.engine.Scope;
import dev.trueup.spec.ClusterSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The mixin for {@code --limit}. */
final class LimitOption {
    @Option(names = "--limit", paramLabel = "HOST[,HOST...]", description = "Change only these hosts; repeatable.")
    private List<String> lists = new ArrayList<>();

    Scope scope(ClusterSpec spec) {
        return Scope.of(spec, names(lists));
    }

    /** Split here, since picocli would make no names of "," and so mean everything. */
    static List<String> names(List<String> lists) {
        return lists.stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(String::strip)
                .toList();
    }

    boolean isGiven() {
        return !lists.isEmpty();
    }
}
