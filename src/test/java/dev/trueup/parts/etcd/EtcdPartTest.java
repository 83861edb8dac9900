package dev.trueup.parts.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Requests;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import dev.trueup.workflow.Seen;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is planned for members, from what they report. */
class EtcdPartTest {
    private static final String FILE = """
            name: demo
            kubernetes: 1.33.4
            hosts:
              - {name: cp3, address: 192.0.2.3, roles: [control-plane]}
              - {name: cp2, address: 192.0.2.2, roles: [control-plane]}
              - {name: cp1, address: 192.0.2.1, roles: [control-plane]}
            """;
    private static final List<Integer> ALL = List.of(1, 2, 3);

    private final Map<String, Seen> hosts = new HashMap<>();
    private Fact<ApiFacts> api = new Fact.Unknown<>("not asked");

    @Test
    void oneHostFoundsAndTheOthersJoinInTurn() {
        ALL.forEach(this::blank);
        api = new Fact.Absent<>();

        assertThat(titles()).containsExactly("cp1: start etcd", "cp2: join etcd", "cp3: join etcd");
    }

    @Test
    void aBlankMemberIsRemovedBeforeItJoins() {
        blank(1);
        Stream.of(2, 3).forEach(number -> serving(number, ALL, List.of(2, 3), 2));

        assertThat(titles()).containsExactly("cp1: remove the earlier etcd member", "cp1: join etcd");
    }

    @Test
    void theLeaderRestartsLast() {
        ALL.forEach(number -> serving(number, ALL, ALL, 1).file(Layout.manifest("etcd"), manifest("new")));

        assertThat(titles()).containsExactly("cp2: restart etcd", "cp3: restart etcd", "cp1: restart etcd");
        assertThat(plan().changes()).allMatch(change -> change.disruption() == Disruption.QUORUM_MEMBER);
    }

    @Test
    void noMemberRestartsWhileAnotherIsAway() {
        Stream.of(1, 2)
                .forEach(number ->
                        serving(number, ALL, List.of(1, 2), 1).file(Layout.manifest("etcd"), manifest("new")));

        assertThat(problems()).contains("would end the quorum while cp3 is down");
    }

    @Test
    void stoppedMembersStartTogether() {
        ALL.forEach(this::stopped);

        assertThat(plan().changes())
                .hasSize(3)
                .allMatch(change -> change.disruption() == Disruption.NONE
                        && !change.follows().contains(MemberRestart.REVIVED));
    }

    @Test
    void aLostQuorumIsLeftToRecover() {
        stopped(1).reading("etcd-members", list(ALL));
        blank(2);

        assertThat(titles()).isEmpty();
        assertThat(problems()).contains("trueup recover --confirm-dead cp2,cp3");
    }

    @Test
    void nobodyJoinsWhileAMemberThatLeftTheFileIsDown() {
        Stream.of(1, 2).forEach(number -> serving(number, List.of(1, 2, 9), List.of(1, 2), 1));
        blank(3);

        assertThat(titles()).isEmpty();
        assertThat(problems()).contains("no new member while cp9 is down");
    }

    @Test
    void twoQuorumsAreRefused() {
        serving(1, List.of(1), List.of(1), 1);
        Stream.of(2, 3).forEach(number -> serving(number, ALL, List.of(2, 3), 2));

        assertThat(problems()).contains("runs an etcd cluster of its own, apart from that of cp2");
    }

    @Test
    void aLoneMemberDisplacesTwoOnlyWithConsentOrIfItRemovedThem() {
        serving(1, List.of(1), List.of(1), 1);
        Stream.of(2, 3).forEach(this::stopped);
        assertThat(plan().changes())
                .hasSize(2)
                .allMatch(change -> change.consent().equals(Optional.of("data-loss")));

        Stream.of("cp2", "cp3").forEach(name -> hosts.get(name).reading("etcd-removed", "yes"));
        assertThat(plan().changes())
                .hasSize(2)
                .allMatch(change -> change.consent().isEmpty());
    }

    private Seen blank(int number) {
        Seen host = new Seen("192.0.2." + number);
        hosts.put("cp" + number, host);
        return host;
    }

    private Seen stopped(int number) {
        return blank(number)
                .file(Layout.ETCD_MEMBER, "")
                .file(Layout.ETCD_LOG, "")
                .file(Layout.certificate("etcd/ca"), "")
                .file(Layout.manifest("kube-apiserver"), "")
                .file(Layout.manifest("etcd"), manifest("existing"));
    }

    private Seen serving(int number, List<Integer> members, List<Integer> up, int leader) {
        Seen host = stopped(number)
                .staticPod("etcd", "--initial-cluster-state=existing")
                .reading("healthy", "etcd")
                .reading("etcd-quorum", "yes")
                .reading(
                        "etcd-status",
                        "{\"header\": {\"member_id\": \"%d\"}, \"leader\": \"%d\"}".formatted(number, leader))
                .reading("etcd-members", list(members));
        return host.reading("etcd-up", up.stream().map(String::valueOf).toArray(String[]::new));
    }

    private static String manifest(String state) {
        return "spec: {containers: [{name: etcd, command: [etcd, --initial-cluster-state=" + state + "]}]}";
    }

    private static String list(List<Integer> members) {
        return members.stream()
                .map("{\"ID\": \"%d\", \"name\": \"cp%<d\", \"peerURLs\": [\"https://192.0.2.%<d:2380\"]}"::formatted)
                .collect(Collectors.joining(",", "{\"members\": [", "]}"));
    }

    private List<String> titles() {
        return plan().changes().stream()
                .map(change -> change.target() + ": " + change.title())
                .toList();
    }

    private String problems() {
        return plan().problems().toString();
    }

    private Plan plan() {
        ClusterSpec spec = Specs.parse(FILE);
        Map<String, HostFacts> seen = new HashMap<>();
        Map<String, Facts.Silence> silent = new HashMap<>();
        hosts.forEach((name, host) -> seen.put(name, host.facts()));
        spec.hosts().stream()
                .filter(host -> !seen.containsKey(host.name()))
                .forEach(host -> silent.put(host.name(), new Facts.Silence("off", true)));
        Facts facts = new Facts(seen, silent, api, Map.of(), Endpoint.stable(spec), "cp1");
        Findings findings = new Findings();
        new EtcdPart(Requests.NONE, _ -> _ -> {}).plan(Situation.of(spec, facts).orElseThrow(), findings);
        return findings.toPlan(Map.of());
    }
}
