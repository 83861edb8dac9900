package dev.trueup.workflow.certs;

import dev.trueup.engine.Host;
import dev.trueup.engine.Parallel;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.pki.Inventory;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Names;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The cluster's certificates, as they are on disk and as they are served.
 *
 * @param silent why a host is missing, by its name
 */
public record CertificateList(List<Row> rows, Map<String, Facts.Silence> silent) {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    /** How what a port shows compares with the file. */
    public enum Serving {
        /** No server has this certificate. */
        NONE,
        SAME,
        /** The process has not loaded the file. */
        OTHER,
        NO_ANSWER,
        /** The host has no openssl to ask with, or went silent. */
        UNKNOWN
    }

    /** A file's certificate, and the one at its port. */
    public record Row(Inventory.Entry onDisk, Serving serving, Optional<X509Certificate> served) {}

    public static CertificateList read(ClusterSpec spec, Facts facts, Fleet fleet) {
        Inventory inventory = new Inventory(spec, facts);
        return new CertificateList(
                Parallel.flatMap(
                        Host.observed(spec, facts), host -> rows(fleet.shell(host.name()), host, inventory.of(host))),
                new TreeMap<>(facts.silent()));
    }

    private static List<Row> rows(Shell shell, Host host, List<Inventory.Entry> entries) {
        List<String> ports =
                entries.stream().flatMap(entry -> entry.port().stream()).toList();
        Optional<Map<String, X509Certificate>> served = ask(shell, host, ports);
        return entries.stream().map(entry -> row(entry, served)).toList();
    }

    private static Row row(Inventory.Entry entry, Optional<Map<String, X509Certificate>> byPort) {
        if (entry.port().isEmpty() || byPort.isEmpty()) {
            return new Row(entry, entry.port().isEmpty() ? Serving.NONE : Serving.UNKNOWN, Optional.empty());
        }
        Optional<X509Certificate> served = entry.port().map(byPort.get()::get);
        Serving serving = served.map(found -> found.equals(entry.certificate()) ? Serving.SAME : Serving.OTHER)
                .orElse(Serving.NO_ANSWER);
        return new Row(entry, serving, served);
    }

    private static Optional<Map<String, X509Certificate>> ask(Shell shell, Host host, List<String> ports) {
        Script script = Script.of(CertificateList.class, "read-served")
                .with("address", Names.inUrl(host.address()))
                .with("ports", ports);
        try {
            return Optional.of(shell.read(script, DEADLINE))
                    .filter(Result::succeeded)
                    .map(result -> parse(result.stdout()));
        } catch (RemoteException e) {
            return Optional.empty();
        }
    }

    private static Map<String, X509Certificate> parse(String output) {
        Map<String, X509Certificate> served = new HashMap<>();
        output.lines()
                .map(line -> line.split(" ", 2))
                .filter(words -> words.length == 2)
                .forEach(words -> Certificates.decode(words[1]).ifPresent(found -> served.put(words[0], found)));
        return served;
    }
}
