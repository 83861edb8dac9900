package dev.trueup.parts.pki;

import static dev.trueup.parts.pki.PkiScene.FAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Plan;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Target;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Stage;
import dev.trueup.workflow.Seen;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PkiPlanTest {
    private static final Instant SOON = Seen.NOW.plus(Duration.ofDays(10));
    private static final Instant PAST = Seen.NOW.minusSeconds(1);
    private static final String COPY = "/etc/kubernetes/cilium/client.crt";

    private final PkiScene three = new PkiScene("", "cp1", "cp2", "cp3", "w1");

    @Test
    void oneHostCreatesTheKeysAndTheOthersWaitForThem() {
        Plan plan = new PkiScene("", "cp2", "cp1", "e1", "w1").plan(false);

        assertThat(outline(plan))
                .containsExactly(
                        "cp1: create certificates and kubeconfigs",
                        "cp2: create certificates and kubeconfigs",
                        "e1: create etcd's certificates");
        assertThat(issued(plan, "cp1"))
                .contains("pki/ca.key", "pki/etcd/ca.key", "pki/sa.key")
                .doesNotContain("pki/etcd/peer.key");
        assertThat(issued(plan, "cp2"))
                .contains("pki/apiserver.key")
                .noneMatch(path -> path.matches(".*/(ca|sa).key|.*-ca.key"));
        assertThat(variable(plan, "e1", "files")).containsExactly("pki/etcd/ca.crt", "pki/etcd/ca.key");
        assertThat(issued(plan, "e1")).hasSize(6).allMatch(path -> path.startsWith("pki/etcd/"));
    }

    @Test
    void anExternalEtcdGetsNoCertificates() {
        String external =
                "etcd: {external: {endpoints: ['https://192.0.2.9:2379'], caFile: /e/ca, certFile: /e/crt, keyFile: /e/key}}";

        assertThat(issued(new PkiScene(external, "cp1").plan(false), "cp1"))
                .isNotEmpty()
                .noneMatch(path -> path.contains("etcd"));
    }

    @Test
    void aBlankFirstHostGetsTheKeysFromAnother() {
        Plan plan = three.installed(FAR, "cp2", "cp3").plan(false);

        assertThat(plan.changes()).singleElement().satisfies(change -> {
            assertThat(change.consent()).isEmpty();
            assertThat(((RunScript) change.steps().getFirst()).host()).isEqualTo("cp2");
        });
        assertThat(variable(plan, "cp1", "files")).hasSize(8);
        assertThat(issued(plan, "cp1")).doesNotContain("pki/ca.key");
    }

    @Test
    void nothingIsCreatedWhileAHostThatMayHoldItIsSilent() {
        three.silent.put("cp3", new Facts.Silence("timed out", true));

        assertThat(three.plan(false).changes()).isEmpty();
        assertThat(refusals(three.plan(false))).contains("none is created while cp3 cannot be asked");
    }

    @Test
    void hostsWithDifferentKeysAreRefused() {
        three.installed(FAR, "cp1", "cp2", "cp3");
        assertThat(three.plan(false).hasDifferences()).isFalse();

        three.serviceAccountKey("cp2", Issued.authority("other", FAR));
        three.pair("cp3", "etcd/ca", Issued.authority("etcd-ca", FAR));

        assertThat(refusals(three.plan(false)))
                .contains(
                        "cp2: has another /etc/kubernetes/pki/sa.key",
                        "cp3: has another /etc/kubernetes/pki/etcd/ca.key");
    }

    @ParameterizedTest
    @CsvSource({"ca, a new CA would lock", "etcd/ca, would cost etcd its quorum"})
    void aCaThatEveryHostHasLostIsNotReplaced(String name, String refusal) {
        three.installed(FAR, "cp1", "cp2", "cp3");
        List.of("cp1", "cp2", "cp3").forEach(host -> three.loseKey(host, name));

        assertThat(refusals(three.plan(false))).contains(refusal);
        assertThat(three.plan(false).changes()).isEmpty();
    }

    @Test
    void aServiceAccountKeyThatEveryHostHasLostNeedsConsent() {
        three.installed(FAR, "cp1", "cp2", "cp3");
        List.of("cp1", "cp2", "cp3").forEach(host -> three.loseKey(host, "sa"));

        assertThat(three.plan(false).changes())
                .hasSize(3)
                .allMatch(change -> change.consent().isPresent());
    }

    @Test
    void whatEndsSoonIsRenewedButNoSharedKey() {
        Plan plan = three.installed(FAR, "cp1", "cp3").installed(SOON, "cp2").plan(false);

        assertThat(outline(plan)).containsExactly("cp2: renew certificates and kubeconfigs");
        assertThat(issued(plan, "cp2")).hasSize(18).doesNotContain("pki/ca.crt", "kubelet.conf");
    }

    @Test
    void whileTheApiIsDownNoServerTakesItsTurnBeforeARenewal() {
        three.installed(PAST, "cp1", "cp2", "cp3");
        three.host("cp2").staticPod("etcd", "--peer-cert-file=" + Layout.certificate("etcd/peer"));
        assertThat(three.plan(false).changes())
                .noneMatch(change -> change.provides().contains(Stage.API));

        three.api = new Fact.Unknown<>("expired");

        assertThat(three.plan(false).changes())
                .filteredOn(change -> change.provides().containsAll(List.of(Stage.STORAGE, Stage.API)))
                .extracting(Change::target)
                .containsExactly(Target.host("cp2"));
    }

    @Test
    void thePlanAllowsForAPodThatIsBetweenTwoCrashes() {
        three.installed(FAR, "cp1", "cp3").installed(PAST, "cp2");
        String command = "[etcd, --peer-cert-file=" + Layout.certificate("etcd/peer") + "]";
        three.host("cp2").file(Layout.manifest("etcd"), "spec: {containers: [{command: " + command + "}]}");

        assertThat(three.plan(false).deferred()).singleElement().satisfies(later -> {
            assertThat(later.target()).isEqualTo(Target.host("cp2"));
            assertThat(later.disruption()).isEqualTo(Disruption.QUORUM_MEMBER);
        });
    }

    @Test
    void aRunRenewsNothingThatWasWrittenSinceItBegan() {
        three.installed(SOON, "cp1", "cp2", "cp3");

        assertThat(three.plan(true).changes()).hasSize(3);
        assertThat(three.plan(new PkiPart(true, Seen.NOW.minusSeconds(601))).changes())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"11d, 0", "29d, 0", "35d, 1", "5d, 1"})
    void aLifetimeUnderRenewBeforeIsRenewedOnlyInItsLastThirdOrIfExceeded(String validity, int changes) {
        PkiScene scene = new PkiScene("certificates: {validity: " + validity + "}", "cp1").installed(SOON, "cp1");

        assertThat(scene.plan(false).changes()).hasSize(changes);
    }

    @Test
    void theFilesCaIsUsedForANewClusterAndRefusedForAnother() {
        Issued own = Issued.authority("own", FAR);
        String field =
                "certificates: " + Yaml.tree(Map.of("ca", Map.of("certificate", own.pem(), "key", own.keyPem())));

        Plan plan = new PkiScene(field, "cp1").plan(false);

        assertThat(issued(plan, "cp1")).contains("pki/sa.key").doesNotContain("pki/ca.key");
        assertThat(((RunScript) plan.changes().getFirst().steps().getFirst())
                        .script()
                        .secrets())
                .containsKey("parcel");
        assertThat(refusals(new PkiScene(field, "cp1").installed(FAR, "cp1").plan(false)))
                .contains("trusts another CA");
    }

    @Test
    void aCopyForEtcdIsRenewedInTimeButAfterItsEndOnlyOnRequest() {
        PkiScene scene = new PkiScene("", "cp1", "w1").installed(FAR, "cp1");
        scene.found("w1", COPY, PkiScene.ETCD_CA.sign("CN=cilium", SOON));
        assertThat(outline(scene.plan(false))).containsExactly("w1: renew " + COPY);

        scene.found("w1", COPY, PkiScene.ETCD_CA.sign("CN=cilium", PAST));
        assertThat(scene.plan(false).changes()).isEmpty();
        assertThat(scene.plan(false).notices().toString()).contains("trueup certs renew --limit w1");
        assertThat(outline(scene.plan(true))).contains("w1: renew " + COPY);
    }

    @Test
    void aLoginOrAForgedCopyIsNeverSigned() {
        PkiScene scene = new PkiScene("", "cp1", "w1").installed(FAR, "cp1");
        scene.found("w1", COPY, Issued.authority("etcd-ca", FAR).sign("CN=root", SOON));
        scene.found("w1", "/etc/kubernetes/admin.crt", PkiScene.CA.sign("O=system:masters", SOON));

        assertThat(outline(scene.plan(true))).noneMatch(title -> title.startsWith("w1"));
        assertThat(scene.plan(false).notices())
                .singleElement()
                .asString()
                .contains("admin.crt", "whoever put it there");
    }

    private static List<String> outline(Plan plan) {
        return plan.changes().stream()
                .map(change -> change.target() + ": " + change.title())
                .toList();
    }

    private static String refusals(Plan plan) {
        return plan.problems().stream()
                .map(problem -> problem.target() + ": " + problem.message())
                .collect(Collectors.joining("\n"));
    }

    private static List<String> issued(Plan plan, String host) {
        return variable(plan, host, "discard");
    }

    private static List<String> variable(Plan plan, String host, String name) {
        return plan.changes().stream()
                .filter(change -> change.target().equals(Target.host(host)))
                .flatMap(change -> change.steps().stream())
                .flatMap(step -> ((RunScript) step)
                        .script()
                        .variables()
                        .getOrDefault(name, "")
                        .lines())
                .map(path -> path.replace(Layout.CONFIG + "/", ""))
                .toList();
    }
}
