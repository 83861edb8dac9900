package dev.trueup.cli;

import dev.trueup.engine.Scope;
import dev.trueup.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The mixin for {@code --only}. */
final class OnlyOption {
    @Option(
            names = "--only",
            paramLabel = "PART[,PART...]",
            description = "Change only these parts, such as kubelet or control-plane; repeatable.")
    private List<String> lists = new ArrayList<>();

    Scope narrow(Scope scope, Workflow workflow) {
        return scope.only(workflow.partNames(), LimitOption.names(lists));
    }

    boolean isGiven() {
        return !lists.isEmpty();
    }
}
