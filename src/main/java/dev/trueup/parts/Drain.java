package dev.trueup.parts;

import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.facts.NodeFact;
import dev.trueup.remote.Script;
import java.time.Duration;

/** Empties a Node through the eviction API, and keeps its own cordons apart from those of people. */
public final class Drain {
    /** Written in the same patch as the cordon. Its value is the format's version. */
    public static final String OUR_CORDON = "trueup.internal/cordoned";

    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration TIME_TO_UNDO = Duration.ofMinutes(3);

    private Drain() {}

    /** Leaves the Node cordoned. If it fails, it names what is in the way and leaves the cordon as it was. */
    public static Step of(Situation situation, String node) {
        Script script = Scripts.api(Drain.class, "drain", situation)
                .using(cordons(node))
                .using(Script.of(Drain.class, "budgets"))
                .with("patience", Long.toString(PATIENCE.toSeconds()));
        return RunScript.on(situation.controlPlane().name(), script).within(PATIENCE.plus(TIME_TO_UNDO));
    }

    /** Prints "NAMESPACE/BUDGET POD NODE" for each pod whose budget allows no eviction although all its pods are healthy. */
    public static Script hopelessBudgets(Situation situation) {
        return Scripts.api(Drain.class, "find-hopeless-budgets", situation).using(Script.of(Drain.class, "budgets"));
    }

    /** Lifts the cordon if it is trueup's. */
    public static Step uncordon(Situation situation, String node) {
        return RunScript.on(
                situation.controlPlane().name(),
                Scripts.api(Drain.class, "uncordon", situation).using(cordons(node)));
    }

    public static boolean isCordonedByUs(NodeFact node) {
        return node.annotations().containsKey(OUR_CORDON);
    }

    public static boolean isCordonedByOthers(NodeFact node) {
        return node.cordoned() && !isCordonedByUs(node);
    }

    private static Script cordons(String node) {
        return Script.of(Drain.class, "cordons").with("node", node).with("our_cordon", OUR_CORDON);
    }
}
