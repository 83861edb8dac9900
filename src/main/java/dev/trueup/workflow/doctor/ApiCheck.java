package dev.trueup.workflow.doctor;

import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.parts.StaticPod;

/** An API that cannot be asked. */
final class ApiCheck implements Check {
    @Override
    public void examine(Examination seen, Casebook casebook) {
        if (seen.facts().api() instanceof Fact.Unknown<ApiFacts>(String reason)) {
            String host = seen.facts().lead();
            casebook.add(
                            "api",
                            Target.CLUSTER,
                            "The API cannot be asked.",
                            "Run trueup apply, which repairs kubectl, the administrator's kubeconfig and the API server.")
                    .evidence(reason)
                    .explainedBy(Piece.API)
                    .explainedBy(seen.everywhere(StaticPod.ETCD))
                    .explainedBy(seen.everywhere(StaticPod.API_SERVER))
                    .explainedBy(Piece.machine(host), Piece.uplink(host))
                    .breaks(Piece.API);
            casebook.unchecked("Nodes, add-ons and the API's other objects: the API cannot be asked");
        }
    }
}
