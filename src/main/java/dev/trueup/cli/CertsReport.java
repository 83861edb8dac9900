package dev.trueup.cli;

import dev.trueup.facts.Facts;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.pki.Inventory;
import dev.trueup.workflow.certs.CertificateList;
import java.security.cert.X509Certificate;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The list of certificates, as text and as JSON. */
record CertsReport(String cluster, CertificateList list, Scrubber scrub) {
    String text(Style style) {
        Table table = new Table(style, "HOST", "CERTIFICATE", "ENDS", "STATE", "RENEWED BY", "SERVED");
        for (CertificateList.Row row : list.rows()) {
            Inventory.Entry entry = row.onDisk();
            table.add(
                    Table.Cell.plain(entry.host().name()),
                    Table.Cell.plain(entry.path()),
                    Table.Cell.plain(entry.end().toString()),
                    new Table.Cell(state(entry), paint(entry, style)),
                    Table.Cell.plain(PlanJson.word(entry.renewer())),
                    Table.Cell.plain(served(row)));
        }
        var text = new StringBuilder(
                list.rows().isEmpty() ? "No host that answers holds a certificate.\n" : table.render());
        list.silent()
                .forEach((host, silence) -> text.append(
                        style.yellow(host + " cannot be asked: " + scrub.evidence(silence.reason())) + "\n"));
        if (list.rows().stream().map(CertificateList.Row::onDisk).anyMatch(CertsReport::awaitsApply)) {
            text.append("Some are due: 'trueup plan' shows what 'trueup apply' would do about them.\n");
        }
        return text.toString().stripTrailing() + "\n";
    }

    ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("cluster", cluster);
        ArrayNode certificates = json.putArray("certificates");
        for (CertificateList.Row row : list.rows()) {
            Inventory.Entry entry = row.onDisk();
            ObjectNode item = certificates
                    .addObject()
                    .put("host", entry.host().name())
                    .put("path", entry.path())
                    .put("state", state(entry))
                    .put("renewedBy", PlanJson.word(entry.renewer()));
            describe(entry.certificate(), item).putNull("served");
            entry.port().ifPresent(port -> {
                ObjectNode served =
                        item.putObject("served").put("port", port).put("state", PlanJson.word(row.serving()));
                row.served().ifPresent(certificate -> describe(certificate, served));
            });
        }
        ObjectNode silent = json.putObject("unreachable");
        list.silent().forEach((host, silence) -> silent.put(host, scrub.evidence(silence.reason())));
        return json;
    }

    int exitCode() {
        if (list.silent().isEmpty()) {
            return ExitCode.OK;
        }
        boolean onlyUnreachable = list.silent().values().stream().allMatch(Facts.Silence::unreachable);
        return onlyUnreachable && !list.rows().isEmpty() ? ExitCode.UNREACHABLE_HOSTS : ExitCode.ERROR;
    }

    private static ObjectNode describe(X509Certificate certificate, ObjectNode json) {
        json.put("subject", certificate.getSubjectX500Principal().getName())
                .put("issuer", certificate.getIssuerX500Principal().getName())
                .put("serial", certificate.getSerialNumber().toString(16))
                .put("notAfter", Certificates.end(certificate).toString());
        new TreeSet<>(Certificates.names(certificate)).forEach(json.putArray("names")::add);
        return json;
    }

    private static boolean awaitsApply(Inventory.Entry entry) {
        return entry.isDue() && entry.renewer() != Inventory.Renewer.NOBODY;
    }

    private static String state(Inventory.Entry entry) {
        if (entry.hasExpired()) {
            return "expired";
        }
        return entry.isDue() ? "due" : "valid";
    }

    private static UnaryOperator<String> paint(Inventory.Entry entry, Style style) {
        if (!awaitsApply(entry)) {
            return UnaryOperator.identity();
        }
        return entry.hasExpired() ? style::red : style::yellow;
    }

    private static String served(CertificateList.Row row) {
        String port = row.onDisk().port().orElse("");
        return switch (row.serving()) {
            case NONE -> "";
            case SAME -> port + ": this one";
            case OTHER ->
                port + ": another, which ends " + Certificates.end(row.served().orElseThrow());
            case NO_ANSWER -> port + ": no answer";
            case UNKNOWN -> port + ": not asked (needs openssl)";
        };
    }
}
