package dev.trueup.workflow.recovery;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.Membership;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What stops both a restore and a recovery before any change. */
final class Obstacles {
    private Obstacles() {}

    /** Empty if there is nothing to plan from. */
    static Optional<Situation> situation(ClusterSpec spec, Facts facts, Set<String> dead, Findings findings) {
        if (spec.etcd().external().isPresent()) {
            findings.refuse(
                    Target.CLUSTER,
                    "etcd is external, so its data are for whoever runs it to bring back; a"
                            + " backup's etcd.db is an ordinary snapshot. Then run trueup apply");
            return Optional.empty();
        }
        facts.silent().forEach((name, silence) -> {
            if (!silence.unreachable()) {
                findings.failAccess(
                        Target.host(name),
                        silence.reason()
                                + (dead.contains(name)
                                        ? ". It answers, so it is not dead; shut it down, or let trueup in"
                                        : ""));
            }
        });
        Optional<Situation> situation =
                Situation.of(spec, facts).filter(found -> !Etcd.hosts(found).isEmpty());
        if (situation.isEmpty()) {
            findings.failAccess(
                    Target.CLUSTER, "a control plane and a host for etcd must answer; add new hosts to the file");
        }
        situation.stream()
                .flatMap(found -> found.hosts().stream())
                .forEach(host -> Membership.otherCluster(spec, host.facts())
                        .ifPresent(
                                other -> findings.refuse(host.target(), "belongs to another cluster, named " + other)));
        return situation;
    }

    /** The members, by the list of any host and by the file, that are on no host which trueup could stop. */
    static Stream<String> membersOutOfReach(Situation situation) {
        List<Host> hosts = Etcd.hosts(situation);
        Stream<String> listed = hosts.stream()
                .flatMap(host -> Etcd.listedBy(host).stream())
                .filter(member -> !member.learner() && hosts.stream().noneMatch(member::isAt))
                .map(EtcdMember::toString);
        Stream<String> silent = situation.silentKeepers().stream()
                .filter(situation.spec()::isEtcdMember)
                .map(HostSpec::name);
        return Stream.concat(listed, silent);
    }

    static void requireNamed(Stream<String> lost, Set<String> dead, Findings findings) {
        List<String> all =
                Stream.concat(lost, dead.stream()).distinct().sorted().toList();
        List<String> unnamed = all.stream().filter(name -> !dead.contains(name)).toList();
        if (!unnamed.isEmpty()) {
            findings.refuse(
                    Target.CLUSTER,
                    ("%s cannot be asked, or can give no data, and may still hold a living cluster; bring that back,"
                                    + " or make sure that it stays off and pass --confirm-dead %s")
                            .formatted(String.join(", ", unnamed), String.join(",", all)));
        }
    }
}
