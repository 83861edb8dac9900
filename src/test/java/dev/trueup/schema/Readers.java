package dev.trueup.schema;

import dev.trueup.engine.Change;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Rollout;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Step;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.input.ClusterFile;
import dev.trueup.input.Surroundings;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.parts.InstallArtifact;
import dev.trueup.remote.SshArguments;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import dev.trueup.workflow.ModelRun;
import dev.trueup.workflow.Parts;
import dev.trueup.workflow.Planner;
import dev.trueup.workflow.Seen;
import dev.trueup.workflow.model.ClusterFiles;
import dev.trueup.workflow.model.ModelFleet;
import dev.trueup.workflow.model.World;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Each describes one side of what trueup does with a file. */
final class Readers {
    private Readers() {}

    static String validity(String file) {
        return ClusterFile.parse(file, "cluster.yaml", new Surroundings(Path.of(""), Map.of()))
                        .spec()
                        .isPresent()
                ? "accepted"
                : "rejected";
    }

    static String ssh(String file) {
        return SshArguments.describe(Specs.parse(file).hosts().get(1));
    }

    static String rollout(String file) {
        return Rollout.of(Specs.parse(file)).atOnce() + " at once";
    }

    /** The plan for bare hosts. */
    static String install(String file) {
        Plan plan = new ModelRun(World.bare(), file, 0).replan();
        List<String> lines =
                new ArrayList<>(plan.problems().stream().map(Problem::message).toList());
        for (Change change : plan.changes()) {
            lines.add(change.target() + ": " + change.title());
            change.steps().stream().flatMap(Readers::describe).forEach(lines::add);
        }
        return String.join("\n", lines);
    }

    private static Stream<String> describe(Step step) {
        return switch (step) {
            case InstallArtifact install ->
                Stream.of(
                                " comes from " + install.artifact().location(),
                                " is fetched by " + (install.byHost() ? "hosts" : "push"),
                                " has the digest "
                                        + install.artifact().pinnedSha256().orElse("that is published"))
                        .map(install.artifact().name()::concat);
            case RunScript run ->
                Stream.ofNullable(run.script().variables().get("ignored")).map("ignored="::concat);
            default -> Stream.empty();
        };
    }

    /** What the plan does about a control plane on which SELinux is enforcing. */
    static String selinux(String file) {
        ClusterSpec spec = Specs.parse(file);
        HostFacts host = new Seen("192.0.2.1").reading("selinux-enforce", "1").facts();
        Facts facts =
                new Facts(Map.of("cp1", host), Map.of(), new Fact.Absent<>(), Map.of(), Endpoint.stable(spec), "cp1");
        boolean relaxes = new Planner(spec, Parts.all(ModelFleet.ARTIFACTS))
                .plan(facts).changes().stream()
                        .anyMatch(change -> change.title().equals("make SELinux permissive"));
        return relaxes ? "relaxed" : "left alone";
    }

    /** Applies each file to the same cluster of the model, and gives its etcd's command line. */
    static UnaryOperator<String> runningEtcd() {
        World world = ModelRun.applied(World.bare(), ClusterFiles.with(), 0);
        return file -> ModelRun.applied(world, file, 0).state().get("192.0.2.1 runs etcd with arguments");
    }
}
