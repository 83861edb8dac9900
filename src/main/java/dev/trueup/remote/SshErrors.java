package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns what ssh and sudo print into errors with a kind and a remedy. */
final class SshErrors {
    static final String TOO_MANY_KEYS = "Too many authentication failures";

    private static final Pattern OFFENDING_KEY = Pattern.compile("Offending .*key .*?in (.+):(\\d+)");
    private static final Pattern DENIED = Pattern.compile("Permission denied \\(([a-z][^)]*)\\)");
    private static final Pattern BAD_KEY = Pattern.compile("Load key \".*\": .*");
    private static final Pattern BAD_SETTINGS = Pattern.compile(
            "Unable to negotiate|Bad configuration|Bad owner or|command-line:? line|percent_expand|exec: .*not found"
                    + "|command not found|invalid characters");
    private static final Pattern CHATTER = Pattern.compile(
            "Warning: Permanently added|trueup-asks |kex_exchange_identification|.* UNKNOWN port 65535$|\\*\\* ");

    private SshErrors() {}

    /** Why a login failed. {@code who} names the hop. */
    static RemoteException ofLogin(String who, String stderr) {
        if (stderr.contains("Host key verification failed") || stderr.contains("HOST IDENTIFICATION HAS CHANGED")) {
            return error(Kind.HOST_KEY, who, hostKey(stderr));
        }
        if (stderr.contains(TOO_MANY_KEYS) || DENIED.matcher(stderr).find()) {
            return error(Kind.AUTHENTICATION, who, denial(stderr));
        }
        if (BAD_SETTINGS.matcher(stderr).find()) {
            return error(Kind.CONFIGURATION, who, gist(stderr) + ". Check the SSH settings and ssh_config");
        }
        return error(
                Kind.UNREACHABLE,
                who,
                "cannot connect: " + gist(stderr) + ". Check the address, the port and that the host is up");
    }

    /** Why a bastion could not pass a connection on, from what its master printed meanwhile. */
    static RemoteException ofForwarding(String who, String bastion, String stderr) {
        List<String> reasons = stderr.lines()
                .filter(line -> line.contains("open failed: "))
                .map(line -> line.substring(line.indexOf("open failed: ") + "open failed: ".length()))
                .distinct()
                .toList();
        // Hosts share the bastion, so mixed reasons do not tell which one is this host's.
        if (reasons.size() == 1 && reasons.getFirst().startsWith("administratively prohibited")) {
            return error(
                    Kind.CONFIGURATION,
                    who,
                    bastion + " forbids forwarding. Check AllowTcpForwarding and PermitOpen there");
        }
        String reason = reasons.isEmpty() ? "" : " (" + String.join("; ", reasons) + ")";
        return error(
                Kind.UNREACHABLE,
                who,
                bastion + " cannot reach it" + reason + ". Check the address, the port and that the host is up");
    }

    /** Why a login that was accepted ran nothing. */
    static RemoteException ofSession(String who, String output) {
        if (output.contains("password has expired") || output.contains("change your password")) {
            return error(Kind.AUTHENTICATION, who, "the password has expired. Log in by hand and change it");
        }
        return error(
                Kind.CONFIGURATION,
                who,
                "the login runs no commands: " + gist(output) + ". Check the user, its shell and any ForceCommand");
    }

    static boolean sudoWantsPassword(String answer) {
        return answer.contains("password is required") || answer.contains("authentication is required");
    }

    static RemoteException ofSudo(String who, String answer) {
        return error(Kind.SUDO, who, sudo(answer));
    }

    /** The last lines that say something, as one. */
    static String gist(String output) {
        List<String> lines = output.lines()
                .map(line -> line.replaceAll("\\p{Cntrl}", " ")
                        .strip()
                        .replaceFirst("^ssh: ", "")
                        .replaceFirst("\\.$", ""))
                .filter(line -> !line.isEmpty() && !CHATTER.matcher(line).lookingAt())
                .toList();
        if (lines.isEmpty()) {
            return output.contains("timed out") ? "timed out" : "closed with no reason given";
        }
        return String.join("; ", lines.subList(Math.max(0, lines.size() - 3), lines.size()));
    }

    static RemoteException error(Kind kind, String who, String text) {
        return new RemoteException(kind, who + ": " + text);
    }

    private static String hostKey(String stderr) {
        Matcher offending = OFFENDING_KEY.matcher(stderr);
        if (offending.find()) {
            return "the host key has changed, so someone may be posing as the host. If it was reinstalled, remove line "
                    + offending.group(2) + " of " + offending.group(1) + " (ssh-keygen -R)";
        }
        return "the host key is not trusted: " + gist(stderr) + ". Add the right key to the known hosts";
    }

    private static String denial(String stderr) {
        if (stderr.contains("Enter passphrase for")) {
            return "the key is encrypted and no agent holds it. Load it with ssh-add";
        }
        if (stderr.contains("UNPROTECTED PRIVATE KEY FILE")) {
            return "ssh ignores the key because others can read it. Give it mode 0600";
        }
        Matcher badKey = BAD_KEY.matcher(stderr);
        if (badKey.find()) {
            return badKey.group() + ". Name a private key that OpenSSH can read";
        }
        Matcher denied = DENIED.matcher(stderr);
        if (!denied.find()) {
            return "the login was refused, and the server allows no more attempts. Check the user. Name the right key"
                    + " in the file, so that no other is offered";
        }
        String methods = denied.group(1);
        boolean takesPassword = methods.contains("password") || methods.contains("keyboard-interactive");
        return "the login was refused (the server takes: " + methods + "). Check the user and the key"
                + (takesPassword ? ", or give a password with --ask-pass or TRUEUP_SSH_PASSWORD" : "");
    }

    private static String sudo(String answer) {
        if (answer.contains("sudo: not found")) {
            return "sudo is not installed. Install it, or log in as root";
        }
        if (answer.contains("must have a tty")) {
            return "sudo demands a terminal. Turn requiretty off for this user in sudoers";
        }
        if (Stream.of("sudoers file", "not allowed to", "may not run sudo", "afraid I can't")
                .anyMatch(answer::contains)) {
            return "the user may not run commands as root. Allow it in sudoers, or log in as another user";
        }
        if (Stream.of("try again", "incorrect password", "Authentication failed")
                .anyMatch(answer::contains)) {
            return "sudo refused the password. Give the right one with --ask-become-pass or TRUEUP_BECOME_PASSWORD";
        }
        if (sudoWantsPassword(answer)) {
            return "sudo needs a password. Give it with --ask-become-pass or TRUEUP_BECOME_PASSWORD";
        }
        return "sudo failed: " + gist(answer);
    }
}
