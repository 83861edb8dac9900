package dev.trueup.workflow;

import dev.trueup.engine.Host;
import dev.trueup.facts.HostFacts;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.EtcdStatus;
import dev.trueup.parts.StaticPod;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** etcd's members, for the status. */
final class MemberStates {
    private static final long DEFAULT_QUOTA = 2L << 30;
    private static final Pattern ALARM = Pattern.compile("alarm: *([A-Z]+)");

    private MemberStates() {}

    static List<Status.Member> of(Etcd etcd) {
        return etcd.members().stream()
                .sorted(Comparator.comparing(EtcdMember::toString))
                .map(member -> of(etcd, member))
                .toList();
    }

    private static Status.Member of(Etcd etcd, EtcdMember member) {
        Optional<HostFacts> host = etcd.hostOf(member).filter(member::isAt).map(Host::facts);
        Optional<EtcdStatus> status =
                host.flatMap(EtcdStatus::of).filter(own -> own.id().equals(member.id()));
        List<String> alarms = status.stream()
                .flatMap(own -> own.errors().stream())
                .flatMap(error -> ALARM.matcher(error).results())
                .map(match -> match.group(1))
                .distinct()
                .toList();
        return new Status.Member(
                member.toString(),
                state(etcd, member, host, status),
                status.map(EtcdStatus::size).orElse(0L),
                status.map(EtcdStatus::inUse).orElse(0L),
                host.filter(_ -> status.isPresent()).map(MemberStates::quota).orElse(0L),
                alarms);
    }

    private static String state(Etcd etcd, EtcdMember member, Optional<HostFacts> host, Optional<EtcdStatus> status) {
        if (member.learner()) {
            return "learner";
        }
        if (member.up()) {
            return status.filter(EtcdStatus::leads).isPresent() ? "leader" : "follower";
        }
        boolean runs =
                host.flatMap(facts -> facts.staticPod(StaticPod.ETCD.name())).isPresent();
        return runs && !etcd.hasQuorum() ? "no-quorum" : "down";
    }

    private static long quota(HostFacts host) {
        return StaticPod.ETCD
                .flag(host, "quota-backend-bytes")
                .filter(value -> value.matches("[1-9]\\d{0,17}"))
                .map(Long::valueOf)
                .orElse(DEFAULT_QUOTA);
    }
}
