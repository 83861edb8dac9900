package dev.trueup.cli;

import dev.trueup.remote.Passwords;
import dev.trueup.spec.Secret;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The mixin for {@code -k} and {@code -K}. */
final class PasswordOptions {
    @Option(
            names = {"-k", "--ask-pass"},
            description = "Ask for the SSH password (default: $TRUEUP_SSH_PASSWORD).")
    private boolean askLogin;

    @Option(
            names = {"-K", "--ask-become-pass"},
            description = "Ask for the sudo password (default: $TRUEUP_BECOME_PASSWORD).")
    private boolean askBecome;

    Passwords read(Prompter prompter, Map<String, String> environment) {
        Optional<Secret> login = askLogin
                ? ask(prompter, "SSH password")
                : Optional.ofNullable(environment.get("TRUEUP_SSH_PASSWORD")).map(Secret::new);
        Optional<Secret> become = askBecome
                ? ask(prompter, "sudo password")
                : Optional.ofNullable(environment.get("TRUEUP_BECOME_PASSWORD")).map(Secret::new);
        return new Passwords(login.filter(PasswordOptions::isSet), become.filter(PasswordOptions::isSet));
    }

    private static Optional<Secret> ask(Prompter prompter, String what) {
        Optional<Secret> answer = prompter.askSecret(what + ": ");
        if (answer.isEmpty()) {
            throw new CommandException("the input ended before the " + what);
        }
        return answer;
    }

    private static boolean isSet(Secret password) {
        return !password.reveal().isEmpty();
    }
}
