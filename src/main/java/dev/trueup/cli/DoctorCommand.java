package dev.trueup.cli;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.doctor.Diagnosis;
import dev.trueup.workflow.doctor.Doctor;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trueup doctor}. */
@Command(name = "doctor", description = "Explain what is wrong with the cluster, with evidence and the fix.")
final class DoctorCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Option(names = "--probe", description = "Also try pod, Service and DNS traffic, with short-lived pods.")
    private boolean probe;

    @Option(
            names = "--probe-image",
            paramLabel = "IMAGE",
            description =
                    "A busybox image for those pods; implies --probe (default: one in artifacts.imageRepository).")
    private @Nullable String probeImage;

    @Option(
            names = "--report",
            arity = "0..1",
            paramLabel = "FILE",
            fallbackValue = "",
            description = "Also write a .tar.gz with the diagnosis, plan, facts, logs and manifests, without secrets.")
    private @Nullable String report;

    @Override
    public Integer call() {
        ClusterSpec spec = cluster.load();
        Optional<String> image = image(spec);
        Optional<ReportArchive> archive =
                Optional.ofNullable(report).map(name -> ReportArchive.at(name, spec.name(), Instant.now()));
        return cluster.connect(spec, run -> {
            Doctor.Visit visit = run.doctor().visit(image, archive.isPresent());
            Diagnosis diagnosis = visit.diagnosis();
            archive.ifPresent(file -> file.write(diagnosis, visit.report().orElseThrow(), run.scrub()));
            run.print(
                    () -> new DiagnosisText(Terminal.style(Terminal.STDOUT), run.scrub()).render(diagnosis)
                            + archive.map(file -> "Report: " + file.path() + "\n")
                                    .orElse(""),
                    () -> new DiagnosisJson(run.scrub())
                            .render(diagnosis)
                            .put(
                                    "report",
                                    archive.map(file -> file.path().toString()).orElse(null))
                            .put("log", run.log().path().toString()));
            return diagnosis.healthy() ? ExitCode.OK : ExitCode.ERROR;
        });
    }

    private Optional<String> image(ClusterSpec spec) {
        if (probeImage == null) {
            return probe ? Optional.of(Doctor.defaultProbeImage(spec)) : Optional.empty();
        }
        if (!probeImage.matches("[\\w\\[][\\w.:/@\\[\\]-]*")) {
            throw new CommandException("--probe-image must name an image, such as busybox:1.37");
        }
        return Optional.of(probeImage);
    }
}
