package dev.trueup.workflow.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Plan;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.SeenMembers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class QuorumCheckTest {
    @Test
    void namesALostQuorumAndTheWayOut() {
        var seen = new SeenMembers(3);
        seen.withoutQuorum(1);
        seen.blank(2);

        Finding finding = only(SeenMembers.spec("", 1, 2, 3), seen);

        assertThat(finding.fix()).contains("trueup recover");
        assertThat(finding.evidence()).contains("cp2 has lost its data", "cp3 cannot be asked");
    }

    @Test
    void namesADeadVoterThatTheFileNoLongerLists() {
        Finding finding = only(SeenMembers.spec("", 1, 2), new SeenMembers(3).inQuorum("", 1, 2));

        assertThat(finding.summary()).contains("cp3");
        assertThat(finding.fix()).contains("--prune");
    }

    private static Finding only(ClusterSpec spec, SeenMembers seen) {
        var casebook = new Casebook();
        Plan empty = new Findings().toPlan(Map.of());
        new QuorumCheck().examine(new Examination(spec, seen.facts(spec), empty, Map.of(), Optional.empty()), casebook);
        List<Diagnosis.Fault> faults = casebook.faults(_ -> List.of());
        assertThat(faults).hasSize(1);
        return faults.getFirst().cause();
    }
}
