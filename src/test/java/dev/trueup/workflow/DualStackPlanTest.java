package dev.trueup.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.NodeFact;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.parts.host.SystemPart;
import dev.trueup.parts.network.BridgePart;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The plans of hosts' kernels and of the bridge network in each address family. */
class DualStackPlanTest {
    private static final String FILE = """
            name: demo
            kubernetes: 1.33.4
            hosts:
              - {name: cp1, address: cp1, nodeAddress: [192.0.2.1, "2001:DB8:0::1"], roles: [control-plane]}
              - {name: w1, address: w1, nodeAddress: [192.0.2.2, "2001:db8::2"], roles: [worker]}
            network: {pods: [10.244.0.0/16, "fd00:1::/56"], services: [10.96.0.0/12, "fd00:2::/112"]}
            """;

    private final Seen w1 = new Seen("192.0.2.2");
    private ClusterSpec spec = Specs.parse(FILE);

    private static NodeFact node(String name, int number, int families) {
        List<String> addresses = List.of("192.0.2." + number, "2001:db8::" + number);
        List<String> ranges = List.of("10.244." + number + ".0/24", "fd00:1:0:" + number + "::/64");
        return new NodeFact(
                name,
                "",
                "",
                addresses.subList(0, families),
                ranges.subList(0, families),
                List.of(),
                Map.of(),
                Map.of(),
                List.of());
    }

    private Plan plan() {
        int families = spec.network().podRanges().size();
        Map<String, NodeFact> nodes = Map.of("cp1", node("cp1", 1, families), "w1", node("w1", 2, families));
        Facts facts = new Facts(
                Map.of("cp1", new Seen("192.0.2.1").facts(), "w1", w1.facts()),
                Map.of(),
                new Fact.Known<>(new ApiFacts(Map.of(), nodes, List.of(), List.of())),
                Map.of(),
                Endpoint.stable(spec),
                "cp1");
        return new Planner(spec, List.of(new SystemPart(), new BridgePart())).plan(facts);
    }

    private Change change(String title) {
        return plan().changes().stream()
                .filter(change -> change.target().equals(Target.host("w1"))
                        && change.title().startsWith(title))
                .findFirst()
                .orElseThrow();
    }

    private String written(String title) {
        return ((RunScript) change(title).steps().getFirst())
                .script()
                .variables()
                .toString();
    }

    @Test
    void eachRangeIsRoutedThroughTheAddressOfItsFamily() {
        assertThat(written("route"))
                .contains("10.244.1.0/24 192.0.2.1\nfd00:1:0:1::/64 2001:db8::1\n")
                .contains("POD_RANGE=10.244.0.0/16,fd00:1::/56\nNODE_RANGE=10.244.2.0/24,fd00:1:0:2::/64\n");
        assertThat(written("give its pods")).contains("\"ranges\"", "10.244.2.0/24", "fd00:1:0:2::/64");
    }

    @Test
    void theRulesOfOneFamilyDoNotStandInForTheOthers() {
        w1.reading("pod-rules", "10.244.0.0/16");

        assertThat(change("route").reasons())
                .filteredOn(reason -> reason.contains("firewall"))
                .singleElement()
                .asString()
                .contains("fd00:1::/56");
    }

    @Test
    void advertisedRoutesAreSecuredBeforeForwardingIsTurnedOn() {
        w1.reading("advertised", "eth0.7");

        assertThat(written("prepare"))
                .containsSubsequence(
                        "net.ipv6.conf.eth0/7.accept_ra = 2\n",
                        "net.ipv6.conf.all.forwarding = 1\n",
                        "ip6tables = 1\n");
    }

    @Test
    void anIpv4ClusterGetsNothingOfIpv6() {
        spec = Seen.spec("");

        assertThat(written("prepare")).doesNotContain("ipv6", "ip6tables");
        assertThat(written("give its pods"))
                .contains("\"subnet\" : \"10.244.2.0/24\"")
                .doesNotContain("ranges");
    }

    @Test
    void theSecondAddressIsCheckedLikeTheFirst() {
        w1.reading("on-link", "2001:db8:1::/64");

        assertThat(plan().problems())
                .extracting(Problem::message)
                .anyMatch(message -> message.startsWith("2001:db8::2 is not an address at which"))
                .anyMatch(message -> message.startsWith("is not on the same network segment as 2001:db8::1"))
                .noneMatch(message -> message.contains("segment as 192.0.2.1"));
    }

    @Test
    void aConnectionOfTheOtherFamilyGivesNoNodeAddress() {
        spec = Specs.parse(FILE.replaceAll("nodeAddress: .*?], |10\\.[\\d./]+, ", ""));

        assertThat(plan().problems())
                .extracting(Problem::message)
                .anyMatch(message -> message.startsWith("is reached at 192.0.2.2, which is not of the family"));
    }

    @Test
    void aMissingRouteToServicesStopsANewHostOnlyInThePrimaryFamily() {
        w1.reading("no-service-route", "yes");
        assertThat(plan().notices()).anyMatch(notice -> notice.message().startsWith("has no route to fd00:2::/112"));

        spec = Specs.parse(FILE.replaceAll("nodeAddress: .*?], |10\\.[\\d./]+, ", ""));
        assertThat(plan().problems()).anyMatch(problem -> problem.message().startsWith("has no route to fd00:2::/112"));
    }
}
