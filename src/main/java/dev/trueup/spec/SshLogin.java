package dev.trueup.spec;

import java.nio.file.Path;
import java.util.Optional;

/**
 * The login at one hop. What is empty is left to ssh_config and OpenSSH's defaults.
 *
 * @param agent the agent's socket, or "none"
 */
public record SshLogin(
        Optional<String> user,
        Optional<Integer> port,
        Optional<Path> key,
        Optional<Path> certificate,
        Optional<String> agent,
        Optional<Secret> password,
        Optional<Path> knownHosts) {}
