package dev.trueup.workflow.doctor;

import java.util.List;

/** Every check. A finding can be explained only by one before it, so causes come first. */
final class Checks {
    private static final List<Check> ALL = List.of(
            new AccessCheck(),
            new DiskCheck(),
            new ClockCheck(),
            new CertificateCheck(),
            new PortCheck(),
            new ProxyCheck(),
            new ObstacleCheck(),
            new UnitCheck(),
            new QuorumCheck(),
            new EtcdCheck(),
            new StaticPodCheck(),
            new ApiCheck(),
            new DriftCheck(),
            new NodeCheck(),
            new AddonCheck(),
            new TrafficCheck(),
            new SymptomCheck());

    private Checks() {}

    static Casebook run(Examination seen) {
        Casebook casebook = new Casebook();
        ALL.forEach(check -> check.examine(seen, casebook));
        return casebook;
    }
}
