package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.time.Duration;

/** One script in one session of a connection. */
final class Call {
    private static final Duration MOMENT = Duration.ofSeconds(2);

    private final Connection connection;
    private final Child ssh;
    private final Frame stdout;
    private final Frame stderr;

    Call(Connection connection, Envelope envelope) {
        this.connection = connection;
        this.ssh = connection.master().session(envelope.commandAsRoot(connection.root()));
        this.stdout = new Frame(ssh.stdout(), envelope.marker());
        this.stderr = new Frame(ssh.stderr(), envelope.marker());
    }

    Child ssh() {
        return ssh;
    }

    Frame stdout() {
        return stdout;
    }

    /** Whether sshd had no session to spare, so that nothing ran. */
    boolean wasRefused() {
        return ssh.stderr().all(Deadline.after(MOMENT)).contains("Session open refused by peer")
                && connection.isAlive();
    }

    /** The output up to the script's end, the connection's, or the deadline; the exit code only in the first case. */
    Result collect(Deadline deadline, int otherwise) {
        String out = stdout.text(deadline);
        String err = stderr.text(deadline);
        return new Result(stdout.exitCode().orElse(otherwise), out, err);
    }

    boolean ended() {
        return stdout.exitCode().isPresent();
    }

    /** Ends the session, which a process that the script left behind would keep open. */
    void release() {
        if (ended()) {
            ssh.stopAfter(MOMENT);
        } else {
            ssh.stop();
        }
    }

    /** Why the session is over although its script did not end. */
    RemoteException failure() {
        Master master = connection.master();
        if (Thread.currentThread().isInterrupted()) {
            return SshErrors.error(Kind.UNREACHABLE, master.who(), "interrupted");
        }
        Deadline moment = Deadline.after(MOMENT);
        if (master.process().await(moment).isPresent()) {
            String said = master.process().stderr().all(moment).strip();
            String reason = SshErrors.gist(said.substring(said.lastIndexOf('\n') + 1));
            return SshErrors.error(Kind.UNREACHABLE, master.who(), "the connection was lost: " + reason);
        }
        if (stdout.awaitBegin(moment)) {
            return SshErrors.error(Kind.UNREACHABLE, master.who(), "the session was ended on the host");
        }
        String said = ssh.stderr().soFar();
        // sudo exits with 1 when it refuses.
        return connection.root() != Root.ALREADY && ssh.await(moment).orElse(0) == 1
                ? SshErrors.ofSudo(master.who(), said)
                : SshErrors.error(Kind.UNREACHABLE, master.who(), "the session did not start: " + SshErrors.gist(said));
    }
}
