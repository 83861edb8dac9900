package dev.trueup.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Situation;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Etcd;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemberStatesTest {
    private static final ClusterSpec SPEC = SeenMembers.spec("", 1, 2, 3);

    @Test
    void showsEachMembersPartSizeAndAlarms() {
        Facts facts = new SeenMembers(3)
                .inQuorum("\"memberID:2 alarm:NOSPACE \"", 2, 1)
                .facts(SPEC);

        assertThat(MemberStates.of(Etcd.of(Situation.of(SPEC, facts).orElseThrow())))
                .containsExactly(
                        new Status.Member("cp1", "follower", 4096, 0, 2L << 30, List.of("NOSPACE")),
                        new Status.Member("cp2", "leader", 4096, 0, 2L << 30, List.of("NOSPACE")),
                        new Status.Member("cp3", "down", 0, 0, 0, List.of()));
    }
}
