package dev.trueup.workflow.observe;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Part;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds the one script that observes a host for all parts, and runs it. */
final class HostProbe {
    private static final Duration DEADLINE = Duration.ofSeconds(90);

    private HostProbe() {}

    static HostFacts run(Shell shell, ClusterSpec spec, HostSpec host, String address, List<Part> parts) {
        Script script = script(spec, host, address, parts);
        Instant asked = Instant.now();
        Result result = shell.read(script, DEADLINE);
        if (result.exitCode() == Result.TIMED_OUT) {
            throw new RemoteException(
                    RemoteException.Kind.UNREACHABLE, "lets SSH in, but hangs when asked about its disks or services");
        }
        // A file or process may go away between being listed and being read.
        if (!result.succeeded()) {
            result = Failure.unlessSucceeded(script.withSecretOutput(), shell.read(script, DEADLINE));
        }
        return new ProbeOutput(result.stdout()).toFacts(address, asked, Instant.now());
    }

    static Script script(ClusterSpec spec, HostSpec host, String address, List<Part> parts) {
        Watchlist watchlist = new Watchlist().stat(Scripts.LEDGER);
        parts.forEach(part -> part.watch(spec, host, watchlist));
        Script script = Scripts.watching(HostProbe.class, "probe")
                .with("node_address", address)
                .with("paths", watchlist.paths())
                .with("contents", watchlist.contents())
                .with("programs", watchlist.programs())
                .with("units", watchlist.units());
        for (int i = 0; i < parts.size(); i++) {
            Optional<Script> own = parts.get(i).probe(spec, host);
            if (own.isPresent()) {
                script = append(script, own.get(), "part" + i + "_");
            }
        }
        return script;
    }

    /** Runs a part's probe in a subshell with its own variables, so that parts cannot disturb each other. */
    private static Script append(Script script, Script probe, String prefix) {
        Map<String, String> variables = new HashMap<>(script.variables());
        StringBuilder body = new StringBuilder(script.body()).append("(\n");
        probe.variables().forEach((name, value) -> {
            variables.put(prefix + name, value);
            body.append(name).append("=$").append(prefix).append(name).append('\n');
        });
        body.append(probe.body()).append(")\n");
        return new Script(script.name(), body.toString(), variables, script.secrets(), script.secretOutput());
    }
}
