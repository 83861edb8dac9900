package dev.trueup.workflow.recovery;

import static dev.trueup.workflow.recovery.Plans.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.parts.RebuildIntent;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.ScriptedFleet;
import dev.trueup.workflow.Seen;
import dev.trueup.workflow.SeenMembers;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RecoverTest {
    private static final ClusterSpec THREE = SeenMembers.spec("", 1, 2, 3);

    private final SeenMembers seen = new SeenMembers(3);

    @Test
    void theSurvivorWithTheHighestRevisionKeepsItsDataAndGetsThemFirst() {
        var five = new SeenMembers(5);
        five.withoutQuorum(2);
        five.stopped(4);
        ClusterSpec spec = SeenMembers.spec("", 1, 2, 3, 4, 5);
        List<String> replaced = new CopyOnWriteArrayList<>();
        var fleet = new ScriptedFleet((host, script) -> {
            if (script.name().equals("use-staged")) {
                replaced.add(host + " " + script.variables().get("founds"));
            }
            return ScriptedFleet.printing(host.equals("cp4") ? "1000" : "999");
        });

        Plans.run(new Recover(spec, Set.of("cp1", "cp3", "cp5")).plan(five.facts(spec)), fleet);

        assertThat(replaced).containsExactly("cp4 true", "cp2 false");
        assertThat(fleet.calls.stream().filter(call -> call.startsWith("cp4")))
                .containsExactly(
                        "cp4 record-intent",
                        "cp4 stop-control-plane",
                        "cp4 rebuild-copy",
                        "cp4 use-staged",
                        "cp4 record-intent");
    }

    @Test
    void everyLostMemberMustBeNamedWhetherOrNotItIsInTheFile() {
        seen.withoutQuorum(2);
        for (ClusterSpec spec : List.of(THREE, SeenMembers.spec("", 2))) {
            assertThat(refusal(spec, "cp1")).contains("cp3 cannot be asked", "--confirm-dead cp1,cp3");
            assertThat(refusal(spec, "cp1", "cp3")).isEmpty();
        }
    }

    @Test
    void soMustOneThatIsBackWithoutItsData() {
        seen.withoutQuorum(2);
        seen.blank(3);
        assertThat(refusal(THREE, "cp1")).contains("--confirm-dead cp1,cp3");
        assertThat(refusal(THREE, "cp1", "cp3")).isEmpty();
    }

    @Test
    void isRefusedWithAQuorumEvenAmongThoseNamedDead() {
        seen.withoutQuorum(1);
        seen.inQuorum("", 2, 3);
        assertThat(refusal(THREE, "cp2", "cp3")).contains("has a quorum");
    }

    @Test
    void isRefusedWhenStartingTheSurvivorsWouldDo() {
        seen.withoutQuorum(1);
        seen.stopped(2);
        assertThat(refusal(THREE, "cp3")).contains("enough for a quorum");
        assertThat(refusal(THREE, "cp2", "cp3")).isEmpty();
        assertThat(refusal(THREE, "cp1", "cp2", "cp3")).contains("trueup restore");
    }

    @Test
    void aStoppedSurvivorIsEnoughOnlyWhereRecoverItselfStoppedIt() {
        Seen survivor = seen.stopped(2);
        assertThat(refusal(THREE, "cp1", "cp3")).contains("its members are not known");
        survivor.file(RebuildIntent.PATH, RebuildIntent.RECOVER.text());
        assertThat(refusal(THREE, "cp1", "cp3")).isEmpty();
        assertThat(refusal(THREE, "cp1")).contains("--confirm-dead cp1,cp3");
        survivor.file(RebuildIntent.PATH, RebuildIntent.RESTORE.text());
        assertThat(refusal(THREE, "cp1", "cp3")).contains("trueup restore again");
    }

    @Test
    void anExternalEtcdIsLeftToWhoeverRunsIt() {
        ClusterSpec spec = SeenMembers.spec(
                "etcd: {external: {endpoints: ['https://192.0.2.9:2379'], caFile: /e/ca, certFile: /e/crt, keyFile: /e/key}}",
                1);
        seen.blank(1);
        assertThat(refusal(spec)).contains("etcd is external");
        assertThat(problems(Defrag.plan(spec, seen.facts(spec)))).contains("etcd is external");
    }

    private String refusal(ClusterSpec spec, String... dead) {
        return problems(new Recover(spec, Set.of(dead)).plan(seen.facts(spec)));
    }
}
