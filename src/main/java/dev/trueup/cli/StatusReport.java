package dev.trueup.cli;

import dev.trueup.cli.Table.Cell;
import dev.trueup.workflow.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A cluster's status as tables, as JSON and as an exit code. */
record StatusReport(Status status, Instant now, Scrubber scrub) {
    private static final Duration SOON = Duration.ofDays(30);

    int exitCode() {
        if (status.healthy()) {
            return ExitCode.OK;
        }
        return withoutUnreachableHosts().healthy() ? ExitCode.UNREACHABLE_HOSTS : ExitCode.ERROR;
    }

    private Status withoutUnreachableHosts() {
        Set<String> away = status.hosts().stream()
                .filter(host -> host.state().equals("Unreachable"))
                .map(Status.HostStatus::name)
                .collect(Collectors.toSet());
        return new Status(
                status.name(),
                status.endpoint(),
                status.apiProblem(),
                status.hosts().stream().filter(it -> !away.contains(it.name())).toList(),
                status.components().stream()
                        .filter(it -> !away.contains(it.host()))
                        .toList(),
                status.etcd().stream().filter(it -> !away.contains(it.name())).toList(),
                status.certificates(),
                status.symptoms().stream()
                        .filter(it -> !away.contains(it.split("[: ]", 2)[0]))
                        .toList());
    }

    String text(Style style) {
        return style.bold("Cluster " + status.name()) + " at " + scrub.line(status.endpoint()) + "\n\n" + hosts(style)
                + components(style)
                + etcd(style) + certificates(style) + trouble(style) + verdict(style) + "\n";
    }

    private String hosts(Style style) {
        var table = new Table(style, "HOST", "ADDRESS", "ROLES", "STATE", "KUBELET", "CONTAINERD", "OS");
        for (Status.HostStatus host : status.hosts()) {
            table.add(
                    cell(host.name()),
                    cell(host.address()),
                    cell(String.join(",", host.roles())),
                    new Cell(host.state(), host.state().equals("Ready") ? style::green : style::red),
                    cell(host.kubelet()),
                    cell(host.containerd()),
                    cell(host.os()));
        }
        return table.render();
    }

    private String components(Style style) {
        var table = new Table(style, "COMPONENT", "HOST", "VERSION", "HEALTH", "DETAIL");
        for (Status.Component it : status.components()) {
            Cell health = it.healthy() ? new Cell("healthy", style::green) : new Cell("unhealthy", style::red);
            table.add(cell(it.name()), cell(it.host()), cell(it.version()), health, cell(scrub.evidence(it.detail())));
        }
        return table.render();
    }

    private String etcd(Style style) {
        var table = new Table(style, "ETCD MEMBER", "STATE", "SIZE", "IN USE", "QUOTA", "ALARMS");
        for (Status.Member it : status.etcd()) {
            table.add(
                    cell(it.name()),
                    new Cell(it.state(), it.healthy() ? style::green : style::red),
                    mebibytes(it.size()),
                    mebibytes(it.inUse()),
                    mebibytes(it.quota()),
                    new Cell(String.join(",", it.alarms()), style::red));
        }
        return table.render();
    }

    private static Cell mebibytes(long bytes) {
        return Cell.plain(bytes == 0 ? "" : Math.ceilDiv(bytes, 1 << 20) + " MiB");
    }

    private String certificates(Style style) {
        Map<String, Status.Expiry> earliest = new LinkedHashMap<>();
        status.certificates()
                .forEach(it ->
                        earliest.merge(it.host(), it, (a, b) -> b.notAfter().isBefore(a.notAfter()) ? b : a));
        var table = new Table(style, "HOST", "FIRST CERTIFICATE TO EXPIRE", "ON", "LEFT");
        for (Status.Expiry it : earliest.values()) {
            String date = LocalDate.ofInstant(it.notAfter(), ZoneOffset.UTC).toString();
            table.add(cell(it.host()), cell(it.name()), cell(date), timeLeft(it, style));
        }
        return table.render();
    }

    private Cell timeLeft(Status.Expiry certificate, Style style) {
        Duration left = Duration.between(now, certificate.notAfter());
        if (left.isNegative()) {
            return new Cell("EXPIRED", style::red);
        }
        String days = Words.count(left.toDays(), "day");
        return expiresSoon(certificate) ? new Cell(days + " (expires soon)", style::yellow) : Cell.plain(days);
    }

    private boolean expiresSoon(Status.Expiry certificate) {
        return certificate.notAfter().isBefore(now.plus(SOON));
    }

    private String trouble(Style style) {
        String lines = Stream.of(
                        status.apiProblem().stream().map(why -> "API: " + why),
                        status.hosts().stream()
                                .filter(host -> !host.detail().isEmpty())
                                .map(host -> host.name() + ": " + host.detail()),
                        status.symptoms().stream())
                .flatMap(Function.identity())
                .distinct()
                .map(line -> Words.hanging("  ", "      ", scrub.evidence(line)) + "\n")
                .collect(Collectors.joining());
        return lines.isEmpty() ? "" : style.bold("Details") + "\n" + lines + "\n";
    }

    private String verdict(Style style) {
        return switch (exitCode()) {
            case ExitCode.OK -> style.green("Healthy.");
            case ExitCode.UNREACHABLE_HOSTS -> style.yellow("Healthy, except for unreachable hosts.");
            default -> style.red("Not healthy.") + " 'trueup plan' shows what apply would repair.";
        };
    }

    private Cell cell(String raw) {
        return Cell.plain(scrub.line(raw));
    }

    ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("cluster", status.name())
                .put("endpoint", scrub.line(status.endpoint()))
                .put("healthy", status.healthy())
                .put("apiProblem", status.apiProblem().map(scrub::evidence).orElse(null));
        ArrayNode hosts = json.putArray("hosts");
        for (Status.HostStatus host : status.hosts()) {
            ObjectNode entry = hosts.addObject().put("name", host.name()).put("address", scrub.line(host.address()));
            host.roles().forEach(entry.putArray("roles")::add);
            entry.put("state", host.state())
                    .put("detail", scrub.evidence(host.detail()))
                    .put("os", scrub.line(host.os()))
                    .put("kubelet", scrub.line(host.kubelet()))
                    .put("containerd", scrub.line(host.containerd()));
        }
        ArrayNode components = json.putArray("components");
        status.components()
                .forEach(it -> components
                        .addObject()
                        .put("name", scrub.line(it.name()))
                        .put("host", it.host())
                        .put("version", scrub.line(it.version()))
                        .put("healthy", it.healthy())
                        .put("detail", scrub.evidence(it.detail())));
        ArrayNode etcd = json.putArray("etcd");
        for (Status.Member it : status.etcd()) {
            ObjectNode entry = etcd.addObject()
                    .put("name", scrub.line(it.name()))
                    .put("state", it.state())
                    .put("size", it.size())
                    .put("inUse", it.inUse())
                    .put("quota", it.quota());
            it.alarms().forEach(entry.putArray("alarms")::add);
        }
        ArrayNode certificates = json.putArray("certificates");
        status.certificates()
                .forEach(it -> certificates
                        .addObject()
                        .put("host", it.host())
                        .put("name", scrub.line(it.name()))
                        .put("notAfter", it.notAfter().toString())
                        .put("expiresSoon", expiresSoon(it)));
        status.symptoms().stream().map(scrub::evidence).forEach(json.putArray("symptoms")::add);
        return json;
    }
}
