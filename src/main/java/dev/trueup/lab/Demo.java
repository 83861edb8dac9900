package dev.trueup.lab;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** A web server behind the Service "hello" on one node, and a pod on another that calls it by name. */
public record Demo(Lab lab, String serverNode, String clientNode) {
    public static final String URL = "http://hello.default.svc.cluster.local";
    private static final Duration LIMIT = Duration.ofMinutes(4);

    public void deploy() {
        Map<String, String> values = Map.of("server", serverNode, "client", clientNode, "image", Lab.BUSYBOX_IMAGE);
        lab.kubectl(List.of("apply", "--filename=-"))
                .input(LabFiles.template("demo.yaml", values))
                .run()
                .orFail("deploy the hello Service");
    }

    /** Waits until the client pod gets the server's page, and returns it. */
    public String awaitAnswer() {
        List<String> call = List.of("exec", "deployment/client", "--", "timeout", "3", "wget", "-qO-", URL);
        AtomicReference<Output> last = new AtomicReference<>(new Output(1, "", ""));
        Await.until(
                "the hello Service to answer a pod on " + clientNode,
                LIMIT,
                () -> {
                    Output answer = lab.kubectl(call).run();
                    last.set(answer);
                    return answer.succeeded();
                },
                () -> Objects.requireNonNull(last.get()).stderr() + pods());
        return Objects.requireNonNull(last.get()).stdout().strip();
    }

    private String pods() {
        return lab.kubectl(List.of("get", "pods", "--all-namespaces", "--output=wide"))
                .run()
                .stdout();
    }
}
