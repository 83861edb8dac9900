package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import dev.trueup.spec.Secret;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sees a master through its login and answers what it asks through askpass. */
final class Handshake {
    private static final Pattern QUESTION = Pattern.compile("trueup-asks (\\d+) (.*)");
    private static final Pattern ABOUT_A_KEY =
            Pattern.compile("Enter passphrase for|Enter PIN for|Confirm user presence");
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final Duration GLANCE = Duration.ofMillis(4);

    private final Master master;
    private final Optional<Secret> password;
    private final boolean userProxy;
    private boolean passwordSent;

    Handshake(Master master, Optional<Secret> password, boolean userProxy) {
        this.master = master;
        this.password = password;
        this.userProxy = userProxy;
    }

    /** True once logged in, which is when ssh opens its socket; false when ssh gave up. */
    boolean complete() {
        Child ssh = master.process();
        Deadline deadline = Deadline.after(LIMIT);
        while (!Files.exists(master.socket())) {
            if (!ssh.isAlive()) {
                return endedAfterLogin();
            }
            if (deadline.passed()) {
                throw abort(Kind.UNREACHABLE, "the login did not finish. Check the host's load and its sshd");
            }
            ssh.stderr()
                    .next(Deadline.after(GLANCE))
                    .map(QUESTION::matcher)
                    .filter(Matcher::find)
                    .ifPresent(this::answer);
        }
        return true;
    }

    String stderr() {
        return master.process().stderr().all(Deadline.after(Duration.ofSeconds(1)));
    }

    /** Whether the server hung up on the keys before the password had its turn. */
    boolean keysCrowdedOutPassword() {
        return password.isPresent() && !passwordSent && stderr().contains(SshErrors.TOO_MANY_KEYS);
    }

    RemoteException failure() {
        RemoteException failure = SshErrors.ofLogin(master.who(), stderr());
        return passwordSent && failure.kind() == Kind.AUTHENTICATION ? wrongPassword() : failure;
    }

    /** Any other code than ssh's own 255 is that of the remote command. */
    private boolean endedAfterLogin() {
        return master.process().await(Deadline.after(GLANCE)).orElse(255) != 255;
    }

    private void answer(Matcher question) {
        String prompt = question.group(2).strip();
        if (userProxy && Long.parseLong(question.group(1)) != master.process().pid()) {
            throw abort(
                    prompt.contains("authenticity of host") ? Kind.HOST_KEY : Kind.AUTHENTICATION,
                    "its ProxyCommand asks \"" + prompt + "\". Make that hop a bastion in the file, or a ProxyJump");
        }
        if (ABOUT_A_KEY.matcher(prompt).lookingAt()) {
            // No answer makes ssh go on to its next key.
            master.process().send("\n");
        } else if (password.isEmpty()) {
            throw abort(Kind.AUTHENTICATION, "the login asks \"" + prompt + "\", which trueup cannot answer");
        } else if (!passwordSent) {
            passwordSent = true;
            master.process().send(password.get().reveal() + "\n");
        } else if (prompt.matches("(?i)(?!.*(new|current|old|retype) ).*password.*")) {
            throw wrongPassword();
        } else {
            throw abort(
                    Kind.AUTHENTICATION,
                    "after the password the login asks \"" + prompt + "\". Log in by hand, or use a key");
        }
    }

    private RemoteException wrongPassword() {
        return abort(
                Kind.AUTHENTICATION,
                "the password was refused. Check the user, and the password in the file, --ask-pass or TRUEUP_SSH_PASSWORD");
    }

    private RemoteException abort(Kind kind, String text) {
        master.process().kill();
        return SshErrors.error(kind, master.who(), text);
    }
}
