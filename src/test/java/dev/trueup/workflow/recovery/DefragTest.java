package dev.trueup.workflow.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Plan;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.SeenMembers;
import org.junit.jupiter.api.Test;

class DefragTest {
    private static final ClusterSpec SPEC = SeenMembers.spec("", 1, 2, 3);

    @Test
    void theLeaderComesLast() {
        assertThat(Plans.titles(plan("", 2, 1, 3)))
                .containsExactly("cp1: defragment etcd", "cp3: defragment etcd", "cp2: defragment etcd");
    }

    @Test
    void aFullEtcdIsCompactedAndItsAlarmCleared() {
        assertThat(Plans.titles(plan("\"memberID:1 alarm:NOSPACE \"", 1, 2, 3)))
                .endsWith("cp1: compact and defragment etcd", "cluster: clear the NOSPACE alarm");
    }

    @Test
    void itWaitsForAQuorumToSpare() {
        assertThat(Plans.problems(plan("", 1, 2))).contains("would end the quorum");
        assertThat(Plans.problems(plan(""))).contains("no member of etcd answers");
    }

    private static Plan plan(String errors, int... up) {
        return Defrag.plan(SPEC, new SeenMembers(3).inQuorum(errors, up).facts(SPEC));
    }
}
