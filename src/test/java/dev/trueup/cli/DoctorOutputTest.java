package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.engine.Change;
import dev.trueup.engine.Target;
import dev.trueup.remote.Masker;
import dev.trueup.spec.Secret;
import dev.trueup.workflow.doctor.Diagnosis;
import dev.trueup.workflow.doctor.Finding;
import dev.trueup.workflow.doctor.Patient;
import dev.trueup.workflow.doctor.Report;
import dev.trueup.workflow.doctor.Traffic;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DoctorOutputTest {
    private static final Scrubber SCRUB = new Scrubber(new Masker()::maskPatterns, new Masker()::mask);
    private static final Diagnosis DIAGNOSIS = new Diagnosis(
            "demo",
            List.of(stopped("w1"), stopped("w2")),
            List.of(new Traffic(Traffic.Kind.POD, "cp1", "cp1", true, "")),
            List.of("something: no time"));

    private static Diagnosis.Fault stopped(String host) {
        Target target = Target.host(host);
        return new Diagnosis.Fault(
                new Finding(
                        "unit", target, "It is stopped.", List.of("\033[31mvia http://me:planted@proxy"), "Start it."),
                List.of(new Finding("node", target, "It is not Ready.", List.of("silent"), "Wait.")));
    }

    @Test
    void theSameTroubleIsToldOnceWithItsConsequences() {
        assertThat(new DiagnosisText(Style.PLAIN, SCRUB).render(DIAGNOSIS)).isEqualTo("""
                1. w1, w2: It is stopped.
                   w1 | via http://********@proxy
                   w2 | via http://********@proxy
                   Explains: w1, w2: It is not Ready.
                   Fix: Start it.

                Pod to pod: 1 of 1 worked
                Not checked: something: no time
                1 problem in demo.
                """);
    }

    @Test
    void jsonKeepsEveryFindingWhole() {
        JsonNode json = new DiagnosisJson(SCRUB).render(DIAGNOSIS);

        assertThat(json.path("healthy").asBoolean()).isFalse();
        assertThat(json.at("/findings/1/target").asString()).isEqualTo("w2");
        assertThat(json.at("/findings/1/consequences/0/evidence/0").asString()).isEqualTo("silent");
        assertThat(json.at("/traffic/0/kind").asString()).isEqualTo("pod");
        assertThat(json.toString()).doesNotContain("planted");
    }

    @Test
    void aReportIsPrivateAndHoldsNoSecret(@TempDir Path folder) throws IOException {
        Report report = Patient.report(
                """
                spec:
                  containers:
                  - command: [kube-apiserver, --oidc-client-secret=planted, --v=2]
                    env: [{name: LONG, value: planted-variable}, {name: SHORT, value: planted}]
                """,
                List.of(
                        "kubelet\tit said planted-variable and planted-known, to eyJplantedheader.e30.planted",
                        "kubelet\tEnv:[]EnvVar{EnvVar{Name:DB,Value:planted, too,ValueFrom:nil,},EnvVar{Name:CUT,Value:planted",
                        "etcd\t-----BEGIN EC PRIVATE KEY-----",
                        "etcd\tplanted",
                        "etcd\t-----END EC PRIVATE KEY-----"),
                Change.on(Target.CLUSTER, "rewrite").because("it differs").diff("-  value: planted\n"));
        Masker masker = new Masker();
        masker.add(new Secret("planted-known"));
        Path path = folder.resolve("report.tar.gz");

        ReportArchive.at(path.toString(), "demo", Instant.EPOCH)
                .write(DIAGNOSIS, report, new Scrubber(masker::maskPatterns, masker::mask));

        Map<String, String> files = unpack(path);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .isEqualTo("rw-------");
        assertThat(files).allSatisfy((_, text) -> assertThat(text).doesNotContain("planted"));
        assertThat(files.get("report.json")).contains("\"format\" : 1");
        assertThat(files.get("plan.json")).contains("it differs");
        assertThat(files.get("facts.json")).contains("/etc/containerd/config.toml", "HTTPS_PROXY");
        assertThat(files.get("hosts/cp1/manifests/kube-apiserver.yaml")).contains("--v=2", "SHORT");
        assertThat(files.get("hosts/cp1/logs/kubelet.log")).contains("it said", "Name:CUT");
    }

    @Test
    void aReportReplacesNoFileAndNeedsItsFolder(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("cluster.yaml"), "mine");

        assertThatThrownBy(() -> ReportArchive.at(file.toString(), "demo", Instant.EPOCH))
                .hasMessageContaining("which exists");
        assertThatThrownBy(() -> ReportArchive.at(folder + "/nowhere/report.tar.gz", "demo", Instant.EPOCH))
                .hasMessageContaining("its directory is missing");
        assertThat(ReportArchive.at("", "demo", Instant.EPOCH).path())
                .hasFileName("trueup-report-demo-19700101T000000Z.tar.gz");
    }

    private static Map<String, String> unpack(Path archive) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (var tar = new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                files.put(entry.getName().split("/", 2)[1], new String(tar.readAllBytes(), StandardCharsets.UTF_8));
            }
        }
        return files;
    }
}
