package dev.trueup.parts.removal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Situation;
import dev.trueup.engine.StepContext;
import dev.trueup.kubeadm.Layout;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.MembersScene;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which machine at a leaver's address is cleaned. */
class VisitTest {
    private static final List<String> AUTHORITIES =
            List.of(Resources.text(MembersScene.class, "two-cas.pem").split("(?<=-----END CERTIFICATE-----\n)", -1));

    private final MembersScene scene = new MembersScene();
    private final Map<String, String> whyNotCleaned = new HashMap<>();
    private final List<String> changes = new ArrayList<>();
    private int exitCode;

    private void visit(String address, Supplier<String> identity) {
        ClusterSpec spec = MembersScene.spec("", "cp1", "cp2", "cp3");
        scene.host("cp1").file(Layout.CA, AUTHORITIES.getFirst());
        Leaver leaver = new Leaver(
                "w1", Optional.of(address), Optional.ofNullable(scene.nodes.get("w1")), Optional.empty(), false);
        InvocationHandler machine = (_, method, arguments) -> {
            if (method.getName().equals("change")) {
                changes.add(((Script) arguments[0]).name());
            }
            return new Result(exitCode, identity.get(), "");
        };
        Shell shell =
                (Shell) Proxy.newProxyInstance(Shell.class.getClassLoader(), new Class<?>[] {Shell.class}, machine);
        Fleet fleet = new Fleet() {
            @Override
            public Shell shell(String host) {
                return shell;
            }

            @Override
            public void close() {}
        };
        new Visit(Situation.of(spec, scene.facts(spec)).orElseThrow(), leaver, whyNotCleaned)
                .cleaning()
                .run(new StepContext(fleet));
    }

    private static String identity(String machine, int authority) {
        return "installed=yes\nmachine=" + machine + "\n"
                + AUTHORITIES.get(authority).replaceAll("(?m)^", "ca=");
    }

    @Test
    void theSameMachineOfThisClusterIsCleaned() {
        visit("192.0.2.5", () -> identity("id-192.0.2.5", 0));
        assertThat(changes).containsExactly("reset");
        assertThat(whyNotCleaned).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.5, another, 0, not shown to be",
        "192.0.2.5, id-192.0.2.5, 1, not shown to be",
        "192.0.2.2, id-192.0.2.5, 0, belongs to another host",
        "-oProxyCommand=x, id-192.0.2.5, 0, no address"
    })
    void anyOtherIsLeftAlone(String address, String machine, int authority, String why) {
        visit(address, () -> identity(machine, authority));
        assertThat(changes).isEmpty();
        assertThat(whyNotCleaned.get("w1")).contains(why);
    }

    @Test
    void oneThatHangsIsNotedAndFailsNothing() {
        exitCode = Result.TIMED_OUT;
        visit("192.0.2.5", () -> identity("id-192.0.2.5", 0));
        assertThat(changes).isEmpty();
        assertThat(whyNotCleaned.get("w1")).contains("does not say");
    }

    @Test
    void oneThatCannotBeReachedIsNotedAndFailsNothing() {
        visit("192.0.2.5", () -> {
            throw new RemoteException(RemoteException.Kind.UNREACHABLE, "timed out");
        });
        assertThat(whyNotCleaned).containsEntry("w1", "timed out");
    }
}
