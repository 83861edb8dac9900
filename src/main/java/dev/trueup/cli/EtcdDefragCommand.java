package dev.trueup.cli;

import dev.trueup.workflow.Outcome;
import dev.trueup.workflow.recovery.Defrag;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trueup etcd defrag}. */
@Command(name = "defrag", description = "Shrink etcd's database member by member, and clear its NOSPACE alarm.")
final class EtcdDefragCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Option(
            names = {"-y", "--yes"},
            description = "Approve the plan without being asked.")
    private boolean yes;

    @Override
    public Integer call() {
        return cluster.connect(cluster.load(), run -> {
            var dialogue = new Dialogue(run.screen(), new Confirmation.YesOrNo(yes, run.prompter()));
            Outcome outcome =
                    run.workflow().exclusively(ClusterRun.holder(), locked -> Defrag.run(run.spec(), locked, dialogue));
            return run.conclude(dialogue, outcome, "etcd is defragmented; 'trueup status' shows its size.");
        });
    }
}
