package dev.trueup.workflow.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.facts.ObjectRef;
import dev.trueup.parts.Addon;
import dev.trueup.schema.Covers;
import dev.trueup.workflow.ModelRun;
import dev.trueup.workflow.Outcome;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An upgrade ends in what a new install of its version is, wherever it is killed, and keeps the skew rules on the way. */
@Timeout(120)
class UpgradeTest {
    private static final String NO_ADDONS = "{kubeProxy: {mode: disabled}, dns: {disabled: true}}";

    private static World running(String version, String... settings) {
        return ModelRun.applied(World.bare(), file(version, settings), 0).copy();
    }

    private static String file(String version, String... settings) {
        return ClusterFiles.with(Stream.concat(Stream.of("kubernetes: " + version), Stream.of(settings))
                .toArray(String[]::new));
    }

    private static List<String> apply(World world, String file, String... limit) {
        Outcome outcome = ModelRun.applyWhole(world, file, limit);
        assertThat(outcome.errors()).isEmpty();
        return outcome.applied().stream()
                .map(change -> change.target() + ": " + change.title())
                .toList();
    }

    private static List<String> drains(List<String> changes) {
        return changes.stream()
                .filter(change -> change.endsWith("take out of service"))
                .map(change -> change.split(":", 2)[0])
                .toList();
    }

    private static String kubeletOn(World world, Machine host) {
        return world.api
                .objects
                .get(ObjectRef.clusterWide("Node", host.nodeName().orElseThrow()))
                .at("/status/nodeInfo/kubeletVersion")
                .asString();
    }

    @Test
    void theControlPlaneStopsAtEveryMinorAndEachNodeIsDrainedOnce() {
        World world = running("1.31.4");

        List<String> changes = apply(world, file("1.33.4"));

        assertThat(changes)
                .containsSubsequence(
                        "cluster: take a backup",
                        "cp1: install kubeadm 1.32.9",
                        "cp1: restart kube-apiserver",
                        "cluster: update kube-proxy",
                        "cp1: install kubeadm 1.33.4",
                        "cp1: restart kube-apiserver",
                        "w2: install kubelet 1.33.4");
        assertThat(drains(changes)).containsExactly("cp1", "w1", "w2");
        assertThat(apply(world, file("1.33.4"))).isEmpty();
    }

    @Test
    @Covers("upgrade.via")
    void viaNamesTheVersionsOnTheWay() {
        World world = running("1.31.4");
        assertThat(apply(world.copy(), file("1.33.4", "upgrade: {via: [1.31.2, 1.31.7]}")))
                .filteredOn(change -> change.startsWith("cp1: install kubeadm"))
                .containsExactly(
                        "cp1: install kubeadm 1.31.7", "cp1: install kubeadm 1.32.9", "cp1: install kubeadm 1.33.4");
        assertThat(apply(world, file("1.33.4", "upgrade: {via: [1.32.3]}")))
                .filteredOn(change -> change.startsWith("cp1: install kubeadm"))
                .containsExactly("cp1: install kubeadm 1.32.3", "cp1: install kubeadm 1.33.4");
        assertThat(apply(world, file("1.33.4"))).isEmpty();
    }

    @Test
    void kubeletsNeverFallMoreThanThreeMinorsBehind() {
        World world = running("1.31.4");
        assertThat(ModelRun.applyWhole(world, file("1.35.1"), "cp1").errors())
                .anyMatch(error -> error.startsWith("w1: its kubelet would stay at 1.31.4"));
        assertThat(world.isUntouched()).isTrue();

        assertThat(apply(world, file("1.35.1")))
                .containsSubsequence(
                        "w2: install kubelet 1.34.9", "cp1: install kubeadm 1.35.1", "w2: install kubelet 1.35.1");
    }

    @Test
    void limitTakesTheControlPlaneAloneAndThenSingleWorkers() {
        World world = running("1.32.3");
        String file = file("1.33.4");
        assertThat(ModelRun.applyWhole(world, file, "w1").errors())
                .anyMatch(error -> error.contains("add cp1 to --limit"));
        assertThat(world.isUntouched()).isTrue();

        assertThat(drains(apply(world, file, "cp1"))).containsExactly("cp1");
        assertThat(apply(world, file, "w2")).allMatch(change -> change.startsWith("w2: "));

        assertThat(world.machines.stream().map(host -> kubeletOn(world, host)))
                .containsExactly("v1.33.4", "v1.32.3", "v1.33.4");
    }

    @Test
    void anEarlierPatchIsAllowedAndAnEarlierMinorIsNot() {
        World world = running("1.33.4");
        assertThat(ModelRun.applyWhole(world, file("1.32.3")).errors())
                .anyMatch(error -> error.contains("cannot go back to 1.32.3"));
        assertThat(world.isUntouched()).isTrue();

        apply(world, file("1.33.1"));

        assertThat(State.differences(world.state(), running("1.33.1").state())).isEmpty();
    }

    @Test
    void aNewRuntimeTakesADrainAndNoBackup() {
        World world = running("1.33.4", "containerd: {version: 2.0.1}");

        assertThat(apply(world, file("1.33.4", "containerd: {version: 2.1.0}")))
                .containsSubsequence(
                        "w1: take out of service",
                        "w1: install containerd 2.1.0",
                        "w1: reconfigure containerd",
                        "w1: return to service",
                        "w2: take out of service")
                .doesNotContain("cluster: take a backup", "cp1: restart kube-apiserver");
    }

    @Test
    void aHostThatWasLeftDrainedGetsTheCorrectedKubeletFirst() {
        World world = leftDrained(running("1.32.3"), file("1.33.4"), "kubelet", "1.33.4");

        List<String> changes = apply(world, file("1.33.1"));

        assertThat(changes).containsSubsequence("w1: install kubelet 1.33.1", "w1: return to service");
        assertThat(drains(changes)).containsExactly("cp1", "w2");
    }

    @Test
    void aHostThatWasLeftDrainedGetsTheCorrectedRuntimeFirst() {
        String old = "containerd: {version: 2.0.1}";
        World world = leftDrained(
                running("1.33.4", old), file("1.33.4", "containerd: {version: 2.1.0}"), "containerd", "2.1.0");

        List<String> changes = apply(world, file("1.33.4", old));

        assertThat(changes).containsSubsequence("w1: install containerd 2.0.1", "w1: return to service");
        assertThat(drains(changes)).containsExactly("cp1");
    }

    /** Applies a file, and returns the world just after w1 got a program in its turn. */
    private static World leftDrained(World world, String file, String program, String version) {
        apply(world, file);
        return world.history().stream()
                .map(World.Moment::world)
                .filter(moment -> moment.machines
                        .get(1)
                        .text("/usr/local/bin/" + program)
                        .orElseThrow()
                        .contains(version))
                .findFirst()
                .orElseThrow()
                .copy();
    }

    @Test
    void limitLeavesOutAWorkerWhoseKubeletIsDown() {
        World world = running("1.32.3");
        world.machines.getLast().units.remove("kubelet");

        assertThat(drains(apply(world, file("1.33.4"), "cp1", "w1"))).containsExactly("cp1", "w1");
    }

    @Test
    void disabledAddonsExistAtNoMoment() {
        World world = running("1.31.4", NO_ADDONS);

        apply(world, file("1.33.4", NO_ADDONS));

        assertThat(world.history())
                .hasSizeGreaterThan(50)
                .allSatisfy(moment -> assertThat(moment.world().api.objects.keySet())
                        .doesNotContain(Addon.KUBE_PROXY.workload(), Addon.COREDNS.workload()));
    }

    @Test
    void theNextRunFinishesFromAnyStepAndDrainsNoFinishedNode() {
        String file = file("1.33.4");
        World upgraded = running("1.32.3");
        apply(upgraded, file);
        Map<String, String> wanted = running("1.33.4").state();
        List<World.Moment> moments = upgraded.history();
        List<World.Aftermath> aftermaths = List.of(World.Aftermath.values());

        for (int i = 0; i < moments.size(); i++) {
            World world = moments.get(i).world().after(aftermaths.get(i % aftermaths.size()));
            List<String> unfinished = world.machines.stream()
                    .filter(host -> !kubeletOn(world, host).equals("v1.33.4"))
                    .map(host -> host.nodeName().orElseThrow())
                    .toList();
            String story = "killed before it " + moments.get(i).kind() + ": "
                    + moments.get(i).step();

            List<String> changes = apply(world, file);
            assertThat(drains(changes)).as(story).isSubsetOf(unfinished);
            assertThat(changes).as(story).noneMatch(change -> change.endsWith(" 1.32.3"));
            assertThat(State.differences(world.state(), wanted)).as(story).isEmpty();
        }
    }
}
