package dev.trueup.it.ssh;

import dev.trueup.remote.Masker;
import dev.trueup.remote.Passwords;
import dev.trueup.remote.RunLog;
import dev.trueup.remote.Shell;
import dev.trueup.remote.SshFleet;
import dev.trueup.spec.HostSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A client to be killed: it holds a session, and runs a step that waits for /run/go. Arguments: address, key, config. */
final class DoomedClient {
    private DoomedClient() {}

    static void main(String[] arguments) {
        HostSpec host =
                new Login(arguments[0]).user("root").key(Path.of(arguments[1])).host("host", Path.of(arguments[2]));
        Passwords none = new Passwords(Optional.empty(), Optional.empty());
        Shell shell = new SshFleet(List.of(host), none, RunLog.open("doomed", new Masker())).shell("host");
        shell.open(SshIT.script("cat; touch /run/session-ended"));
        shell.change(
                SshIT.script(
                        "touch /run/started; until [ -e /run/go ]; do sleep 0.1; done; echo output; touch /run/finished"),
                Duration.ofMinutes(5));
    }
}
