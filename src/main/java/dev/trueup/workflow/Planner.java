package dev.trueup.workflow;

import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.workflow.preflight.HostChecks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Turns the file and the facts into a plan. It does no I/O. */
public record Planner(ClusterSpec spec, List<Part> parts) {
    public Plan plan(Facts facts) {
        return plan(facts, Scope.EVERYTHING);
    }

    public Plan plan(Facts facts, Scope scope) {
        Findings findings = new Findings();
        Findings outside = new Findings();
        // Next to a silent host, a blank one is no reason to think that there is no cluster.
        Optional<Situation> known = Situation.of(spec, facts)
                .filter(situation -> situation.silentKeepers().isEmpty()
                        || situation.controlPlane().facts().has(Layout.key("ca")));
        Map<String, String> skipped = new LinkedHashMap<>();
        for (HostSpec host : spec.hosts()) {
            Facts.Silence silence = facts.silent().get(host.name());
            if (silence != null && silence.unreachable() && (known.isPresent() || !spec.keepsCluster(host))) {
                skipped.put(host.name(), silence.reason());
            } else if (silence != null) {
                findings.failAccess(Target.host(host.name()), silence.reason());
            }
        }
        HostChecks.run(spec, Host.observed(spec, facts), findings);
        known.ifPresentOrElse(
                situation -> planParts(situation, part -> scope.covers(part) ? findings : outside), () -> {
                    findings.defer(Target.CLUSTER, "everything", "the control plane answers", Disruption.NONE);
                    findings.failAccess(
                            Target.CLUSTER,
                            "nothing is changed while no control plane"
                                    + (Situation.of(spec, facts).isPresent() ? " that has the CA" : "")
                                    + " can be asked");
                });
        if (facts.api() instanceof Fact.Unknown<ApiFacts>(String reason)) {
            findings.notice(Target.CLUSTER, "the API cannot be asked: " + reason);
        }
        findings.leaveOut(outside);
        return scope.narrow(findings.toPlan(skipped));
    }

    /** Asks only the scope's parts, and passes over silent hosts: for readying hosts while the cluster is broken. */
    Plan preparation(Facts facts, Scope scope) {
        Findings findings = new Findings();
        HostChecks.run(spec, Host.observed(spec, facts), findings);
        Situation.of(spec, facts)
                .ifPresent(situation ->
                        parts.stream().filter(scope::covers).forEach(part -> part.plan(situation, findings)));
        return scope.narrow(findings.toPlan(Map.of()));
    }

    private void planParts(Situation whole, Function<Part, Findings> findings) {
        Situation rest = whole.without(
                parts.stream().flatMap(part -> part.withholds(whole).stream()).collect(Collectors.toSet()));
        parts.forEach(part -> part.plan(part.withholds(whole).isEmpty() ? rest : whole, findings.apply(part)));
    }
}
