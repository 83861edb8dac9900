package dev.trueup.workflow.doctor;

import dev.trueup.engine.Parallel;
import dev.trueup.engine.Target;
import dev.trueup.remote.Script;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Collects the findings, and files each under the earlier one that explains it, if there is one. */
final class Casebook {
    /** A script that prints more evidence, and the host that runs it. */
    record Quote(String host, Script script) {}

    private final List<Entry> entries = new ArrayList<>();
    private final Set<String> unchecked = new LinkedHashSet<>();

    /** Adds a finding, which the caller goes on to describe. */
    Entry add(String check, Target target, String summary, String fix) {
        Entry entry = new Entry(new Finding(check, target, summary, List.of(), fix));
        entries.add(entry);
        return entry;
    }

    void unchecked(String whatAndWhy) {
        unchecked.add(whatAndWhy);
    }

    /** What the findings so far put out of order. */
    Stream<Piece> broken() {
        return entries.stream().flatMap(entry -> entry.breaks.stream());
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    List<String> unchecked() {
        return List.copyOf(unchecked);
    }

    /** @param reader fetches the lines of a quote; it is called for all of them at once */
    List<Diagnosis.Fault> faults(Function<Quote, List<String>> reader) {
        Map<Quote, CompletableFuture<List<String>>> quotes = new HashMap<>();
        entries.forEach(entry -> entry.quotes.forEach(
                quote -> quotes.computeIfAbsent(quote, _ -> Parallel.start(() -> reader.apply(quote)))));
        Map<Piece, Diagnosis.Fault> blamed = new LinkedHashMap<>();
        List<Diagnosis.Fault> faults = new ArrayList<>();
        for (Entry entry : entries) {
            Finding finding = entry.finding.withEvidence(entry.quotes.stream()
                    .flatMap(quote -> Parallel.await(Objects.requireNonNull(quotes.get(quote))).stream())
                    .toList());
            Optional<Diagnosis.Fault> earlier = entry.explainedBy.stream()
                    .map(blamed::get)
                    .filter(Objects::nonNull)
                    .findFirst();
            Diagnosis.Fault fault = earlier.orElseGet(() -> new Diagnosis.Fault(finding, new ArrayList<>()));
            if (earlier.isPresent()) {
                fault.consequences().add(finding);
            } else {
                faults.add(fault);
            }
            entry.breaks.forEach(piece -> blamed.putIfAbsent(piece, fault));
        }
        return faults;
    }

    /** A finding with its ties to others. */
    static final class Entry {
        private final List<Piece> breaks = new ArrayList<>();
        private final List<Piece> explainedBy = new ArrayList<>();
        private final List<Quote> quotes = new ArrayList<>();
        private Finding finding;

        private Entry(Finding finding) {
            this.finding = finding;
        }

        Entry evidence(String line) {
            return evidence(List.of(line));
        }

        Entry evidence(List<String> lines) {
            finding = finding.withEvidence(lines);
            return this;
        }

        Entry quoting(String host, Script script) {
            quotes.add(new Quote(host, script));
            return this;
        }

        Entry breaks(Piece piece) {
            breaks.add(piece);
            return this;
        }

        /** The likeliest cause comes first. */
        Entry explainedBy(Piece... pieces) {
            return explainedBy(List.of(pieces));
        }

        Entry explainedBy(List<Piece> pieces) {
            explainedBy.addAll(pieces);
            return this;
        }
    }
}
