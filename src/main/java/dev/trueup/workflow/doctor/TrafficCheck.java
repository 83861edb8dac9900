package dev.trueup.workflow.doctor;

import dev.trueup.engine.Target;
import dev.trueup.parts.StaticPod;
import java.util.List;
import java.util.stream.Stream;

/** What the probe's pods could not do. */
final class TrafficCheck implements Check {
    private static final String NAME = "traffic";

    @Override
    public void examine(Examination seen, Casebook casebook) {
        seen.probe().ifPresent(probe -> {
            probe.skipped().forEach(casebook::unchecked);
            probe.mishaps().forEach(mishap -> add(seen, mishap, casebook));
            for (Traffic.Kind kind : Traffic.Kind.values()) {
                List<Traffic> tried = probe.traffic().stream()
                        .filter(way -> way.kind() == kind)
                        .toList();
                List<Traffic> failed =
                        tried.stream().filter(way -> !way.works()).toList();
                if (!failed.isEmpty()) {
                    add(seen, kind, failed, tried.size(), casebook)
                            .evidence(failed.stream()
                                    .map(way -> way.from() + " -> " + way.to() + ": " + way.detail())
                                    .toList());
                }
            }
        });
    }

    private static void add(Examination seen, ProbeResult.Mishap mishap, Casebook casebook) {
        boolean image = mishap.detail().contains("Image");
        Casebook.Entry entry = casebook.add(
                        "probe",
                        mishap.target(),
                        image ? "The probe's image cannot be pulled." : "The probe's pods did not run.",
                        image
                                ? "Name a busybox image that the nodes can pull with --probe-image."
                                : "Remove the cause that the evidence names. The image needs busybox's sh, httpd, wget"
                                        + " and nslookup.")
                .evidence(mishap.detail().lines().toList());
        if (!image) {
            entry.explainedBy(seen.everywhere(StaticPod.ETCD));
            mishap.target().host().ifPresent(host -> entry.explainedBy(Piece.beneathPods(host)));
        }
    }

    private static Casebook.Entry add(
            Examination seen, Traffic.Kind kind, List<Traffic> failed, int tried, Casebook casebook) {
        String share = failed.size() + " of " + tried;
        List<Piece> proxies = failed.stream()
                .map(way -> Piece.component(AddonCheck.KUBE_PROXY, way.from()))
                .toList();
        return switch (kind) {
            case POD ->
                casebook.add(
                                NAME,
                                Target.CLUSTER,
                                "Pods cannot reach each other on " + share + " ways" + suspect(failed) + ".",
                                "Let the pod range " + seen.spec().network().pods() + " through the hosts' FORWARD"
                                        + " chains and the network between them, and look for a NetworkPolicy in"
                                        + " kube-system. trueup apply puts missing routes of its own back.")
                        .breaks(Piece.POD_NETWORK);
            case SERVICE ->
                casebook.add(
                                NAME,
                                Target.CLUSTER,
                                "Pods cannot reach a Service from " + share + " nodes.",
                                "See the log of kube-proxy, or of what replaces it, on those nodes, and of"
                                        + " kube-controller-manager, which lists a Service's pods.")
                        .explainedBy(Piece.POD_NETWORK)
                        .explainedBy(proxies)
                        .explainedBy(seen.everywhere(StaticPod.CONTROLLER_MANAGER));
            case DNS ->
                casebook.add(
                                NAME,
                                Target.CLUSTER,
                                "Pods cannot look up cluster names on " + share + " nodes.",
                                "See CoreDNS's log and Corefile, and let port 53, UDP and TCP, through to its pods.")
                        .explainedBy(Piece.POD_NETWORK)
                        .explainedBy(proxies)
                        .explainedBy(casebook.broken()
                                .filter(piece -> piece.name().equals(AddonCheck.COREDNS))
                                .toList());
        };
    }

    /** The node that every failed way starts or ends on, if there is just one. */
    private static String suspect(List<Traffic> failed) {
        List<String> common = Stream.of(
                        failed.getFirst().from(), failed.getFirst().to())
                .distinct()
                .filter(node -> failed.stream()
                        .allMatch(way -> way.from().equals(node) || way.to().equals(node)))
                .toList();
        return common.size() == 1 ? ", all of which start or end on " + common.getFirst() : "";
    }
}
