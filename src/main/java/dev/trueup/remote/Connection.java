package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Secret;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A master on a host where root can be had.
 *
 * @param address the host's own end of the connection
 */
record Connection(Master master, String address, Root root, Optional<Secret> sudoPassword) {
    private static final Duration PROBE_LIMIT = Duration.ofSeconds(60);

    static Connection open(Dialer dialer, HostSpec host, Optional<Secret> password) {
        Envelope probe = Envelope.probe();
        Master master = dialer.dial(host.name(), Hop.to(host), probe.commandAsUser());
        try {
            master.process().send(probe.parcels());
            Frame answers = new Frame(master.process().stdout(), probe.marker());
            String address = serverAddress(next(master, answers)).orElse(host.address());
            String answer = next(master, answers);
            Optional<Secret> sent = SshErrors.sudoWantsPassword(answer) ? password : Optional.empty();
            if (sent.isPresent()) {
                if (sent.get().reveal().contains("\n")) {
                    throw SshErrors.error(Kind.CONFIGURATION, master.who(), "the sudo password holds a line break");
                }
                master.process().send(sent.get().reveal() + "\n");
                answer = next(master, answers);
            }
            Optional<Root> root = Root.named(answer);
            if (root.isEmpty()) {
                throw SshErrors.ofSudo(master.who(), answer);
            }
            return new Connection(master, address, root.get(), sent);
        } catch (RemoteException e) {
            master.process().stop();
            throw e;
        }
    }

    boolean isAlive() {
        return master.isAlive();
    }

    /** All that a session reads before its script's own input. */
    String input(Envelope envelope) {
        return sudoPassword.map(password -> password.reveal() + "\n").orElse("") + envelope.parcels();
    }

    /** The third field of SSH_CONNECTION. */
    private static Optional<String> serverAddress(String connection) {
        return Arrays.stream(connection.split(" "))
                .skip(2)
                .findFirst()
                .map(ip -> ip.replaceFirst("^::ffff:(?=.*\\.)", ""));
    }

    private static String next(Master master, Frame answers) {
        return answers.line(Deadline.after(PROBE_LIMIT)).orElseThrow(() -> {
            Child ssh = master.process();
            Deadline moment = Deadline.after(Duration.ofSeconds(1));
            OptionalInt exitCode = ssh.await(moment);
            if (exitCode.isEmpty()) {
                return SshErrors.error(Kind.UNREACHABLE, master.who(), "the login shell or sudo does not answer");
            }
            String stderr = ssh.stderr().all(moment);
            // 255 is ssh's own code; any other is that of whatever ran instead of the probe.
            return exitCode.getAsInt() == 255
                    ? SshErrors.ofLogin(master.who(), stderr)
                    : SshErrors.ofSession(master.who(), stderr + ssh.stdout().all(moment));
        });
    }
}
