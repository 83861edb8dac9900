package dev.trueup.workflow.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import dev.trueup.engine.Host;
import dev.trueup.engine.Target;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ProcessFact;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Resources;
import dev.trueup.workflow.Seen;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
    private final Patient patient = new Patient();
    private final Patient.Machine cp1 = patient.host("cp1");
    private final Patient.Machine w1 = patient.host("w1");

    private Finding only() {
        assertThat(patient.faults()).hasSize(1);
        return patient.faults().getFirst().cause();
    }

    @Test
    void aHealthyClusterHasNoFinding() {
        assertThat(patient.faults()).isEmpty();
    }

    @Test
    void aStoppedRuntimeExplainsAllAboveItButNotAnotherHostsTrouble() {
        w1.stop("containerd", "inactive");
        w1.stop("kubelet", "activating");
        patient.node("w1", "Unknown");
        patient.unreadyPod("kube-proxy", "w1", "Running");
        patient.unreadyPod("kube-dns", "cp1", "CrashLoopBackOff");
        patient.plan.change(Change.on(Target.host("w1"), "start containerd").because("it is not running"));
        patient.plan.symptom(
                Target.host("w1"),
                "not Ready",
                new Host(Seen.spec("").hosts().get(1), w1.facts()),
                Scripts.unitLog("kubelet"));

        assertThat(patient.outline()).containsExactly("unit w1 > unit w1 > node w1 > addon w1", "addon cp1");
        assertThat(patient.faults().getLast().cause().evidence())
                .containsExactly("kube-dns-x: CrashLoopBackOff", "show-last-runs on cp1");
    }

    @Test
    void aFullDiskIsTheOneCauseOfADeadControlPlane() {
        cp1.vitals = "disk /var/lib/etcd 4096 1000000 0 5000 4000 /var/lib/my etcd";
        cp1.staticPods.clear();
        patient.apiProblem = Optional.of("refused");

        assertThat(patient.outline()).containsExactly("disk cp1" + " > control-plane cp1".repeat(4) + " > api cluster");
        assertThat(only().evidence()).containsExactly("/var/lib/my etcd: 0 of 3906 MiB are free");
    }

    @ParameterizedTest
    @CsvSource({
        "1048576 20000 1500 0 0, is nearly full.",
        "1048576 20000 100 0 0, is full.",
        "1048576 20000 9000 1000000 30000, is nearly out of inodes.",
        "1048576 20000 9000 1000000 0, is out of inodes.",
        "1048576 2000000 20000 0 0,",
        "1048576 100 90 100 90,"
    })
    void disksAreJudgedByShareAndAmountOncePerMount(String numbers, @Nullable String verdict) {
        w1.vitals = "disk /var/lib/kubelet %s /\ndisk /var/log %1$s /\ndisk /run  \n".formatted(numbers);

        assertThat(patient.faults().stream().map(fault -> fault.cause().summary()))
                .isEqualTo(verdict == null ? List.of() : List.of("The disk that holds /var/lib/kubelet " + verdict));
    }

    @Test
    void aTightDiskExplainsPressureOnDiskButNotOnMemory() {
        w1.vitals = "disk /var/lib/kubelet 1048576 20000 1500 0 0 /";
        patient.node("w1", "True", "DiskPressure", "MemoryPressure", "EtcdIsVoter");

        assertThat(patient.outline()).containsExactly("disk w1 > node w1", "node w1");
    }

    @Test
    void hostsAreStillCheckedWhileTheControlPlaneIsGone() {
        patient.silence("cp1");
        patient.apiProblem = Optional.of("cp1 cannot be asked");
        w1.stop("kubelet", "inactive");

        assertThat(patient.outline()).containsExactly("access cp1 > api cluster", "unit w1");
    }

    @Test
    void aBlockedPortIsLaidAtTheHostThatSuffers() {
        w1.vitals = "port 192.0.2.1 6443 blocked";
        cp1.vitals = "port 192.0.2.2 10250 refused\nport 192.0.2.1 6443 open";
        patient.node("w1", "Unknown");

        assertThat(patient.outline()).containsExactly("port w1", "port w1 > node w1");
    }

    @Test
    void thePlansClockCheckIsToldOnce() {
        w1.now = Seen.NOW.plusSeconds(600);
        patient.checkHosts();

        assertThat(only().check()).isEqualTo("clock");
        assertThat(only().evidence()).containsExactly("its clock is at least 600 s ahead of that of cp1");
    }

    @Test
    void certificatesAreJudgedByTheirHostsClock() {
        String pem = Resources.text(ChecksTest.class, "leaf.crt");
        Instant end = Certificates.parse(pem).orElseThrow().getNotAfter().toInstant();
        cp1.file(Layout.certificate("apiserver"), pem);

        cp1.now = end.minus(Duration.ofDays(31));
        assertThat(patient.faults()).isEmpty();
        cp1.now = end.minus(Duration.ofDays(29));
        assertThat(only().summary()).isEqualTo("A certificate will expire within 30 days.");

        cp1.now = end.plusSeconds(1);
        cp1.staticPods.put(
                "kube-apiserver",
                new ProcessFact(7, end, "", List.of("--tls-cert-file=" + Layout.certificate("apiserver")), Map.of()));
        patient.apiProblem = Optional.of("x509");
        assertThat(patient.outline()).containsExactly("certificate cp1 > api cluster");
    }

    @Test
    void aProxyIsAFaultOnlyWhereItCatchesClusterTraffic() {
        w1.run("containerd", Map.of("HTTPS_PROXY", "http://proxy.test"));
        w1.run("kubelet", Map.of("HTTPS_PROXY", "http://proxy.test", "NO_PROXY", ".trueup.internal"));
        assertThat(patient.faults()).isEmpty();

        w1.vitals = "kube-proxy-env https_proxy=http://proxy.test\nkube-proxy-env no_proxy=192.0.2.0/24";
        assertThat(only().evidence()).contains("which does not cover api.demo.trueup.internal");

        w1.vitals = "";
        Map<String, String> stale = Map.of("HTTPS_PROXY", "http://proxy.test", "NO_PROXY", "192.0.2.1,10.0.0.0/8,.svc");
        cp1.staticPods.put("kube-apiserver", Patient.process("kube-apiserver", stale));
        assertThat(only().evidence()).contains("which does not cover 192.0.2.2");
    }

    @Test
    void etcdIsNamedNearItsQuotaAndWithAnAlarm() {
        String quota = "etcd-metric etcd_server_quota_backend_bytes 2.147483648e+09\n";
        cp1.vitals = quota + "etcd-metric etcd_mvcc_db_total_size_in_bytes 1.6e+09\n";
        assertThat(patient.faults()).isEmpty();

        cp1.vitals = quota + "etcd-metric etcd_mvcc_db_total_size_in_bytes 1.8e+09\n";
        assertThat(only().summary()).contains("near its quota");

        cp1.vitals += "etcd-health {\"health\":\"false\",\"reason\":\"ALARM NOSPACE\"}";
        cp1.healthy.remove("etcd");
        cp1.staticPods.remove("kube-scheduler");
        assertThat(patient.outline()).containsExactly("etcd cp1 > control-plane cp1 > control-plane cp1");
    }

    @Test
    void aChangeIsEitherTheFixOfACrashOrDrift() {
        cp1.staticPods.remove("kube-scheduler");
        patient.plan.change(Change.on(Target.host("cp1"), "start kube-scheduler")
                .because("it differs")
                .diff("-x"));
        patient.plan.change(Change.on(Target.host("w1"), "add routes").because("one is gone"));

        assertThat(patient.outline()).containsExactly("control-plane cp1", "drift cluster");
        assertThat(patient.faults().getFirst().cause().fix())
                .isEqualTo("Run trueup apply, which will start kube-scheduler: it differs.");
        assertThat(patient.faults().getLast().cause().evidence()).containsExactly("w1: add routes (one is gone)");
    }

    @Test
    void driftComesBeforeTheNodeThatItLeavesWithoutANetwork() {
        patient.nodes.put(
                "w1",
                new NodeFact(
                        "w1",
                        "",
                        "",
                        List.of(),
                        List.of(),
                        List.of(new NodeFact.Condition("Ready", "False", "", "container runtime network not ready")),
                        Map.of(),
                        Map.of(),
                        List.of()));
        patient.plan.change(
                Change.on(Target.host("w1"), "give its pods a range").because("a file is missing"));
        patient.unreadyPod("kube-proxy", "cp1", "CrashLoopBackOff");
        patient.plan.change(Change.on(Target.CLUSTER, "repair kube-proxy")
                .because("it differs")
                .diff("-x"));

        assertThat(patient.outline()).containsExactly("drift cluster > node w1", "addon cp1");
        assertThat(patient.faults().getFirst().cause().evidence()).hasSize(1);
        assertThat(patient.faults().getLast().cause().fix()).contains("repair kube-proxy");
    }

    @Test
    void whatOnlyThePlanKnowsIsNotLost() {
        patient.plan.refuse(Target.CLUSTER, "the range cannot change");
        patient.plan.symptom(
                Target.host("w1"), "unwell", new Host(Seen.spec("").hosts().get(1), w1.facts()), Scripts.unitLog("x"));

        assertThat(patient.outline()).containsExactly("obstacle cluster", "health w1");
    }

    @Test
    void brokenPodTrafficNamesItsNodeAndExplainsServicesAndDns() {
        List<Traffic> ways = List.of(
                new Traffic(Traffic.Kind.POD, "cp1", "w1", false, "no answer"),
                new Traffic(Traffic.Kind.POD, "w1", "w2", false, "no answer"),
                new Traffic(Traffic.Kind.POD, "cp1", "w2", true, ""),
                new Traffic(Traffic.Kind.SERVICE, "w1", "10.96.0.7", false, "no answer"),
                new Traffic(Traffic.Kind.DNS, "w1", "kubernetes", false, "no answer"));
        patient.probe = Optional.of(new ProbeResult(ways, List.of(), List.of()));

        assertThat(patient.outline()).containsExactly("traffic cluster > traffic cluster > traffic cluster");
        assertThat(only().summary()).contains("2 of 3", "start or end on w1");
    }
}
