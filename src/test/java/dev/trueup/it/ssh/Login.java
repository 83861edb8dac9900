package dev.trueup.it.ssh;

import dev.trueup.spec.HostSettings;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Role;
import dev.trueup.spec.Secret;
import dev.trueup.spec.SshLogin;
import dev.trueup.spec.SshSpec;
import dev.trueup.spec.SshSpec.Bastion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Builds the login at one hop. */
final class Login {
    private final String address;
    private final List<Bastion> bastions = new ArrayList<>();
    private String user;
    private Integer port;
    private Path key;
    private Path certificate;
    private String agent;
    private Secret password;
    private Path knownHosts;

    Login(String address) {
        this.address = address;
    }

    Login user(String name) {
        user = name;
        return this;
    }

    Login port(int number) {
        port = number;
        return this;
    }

    Login key(Path file) {
        key = file;
        return this;
    }

    Login certificate(Path file) {
        certificate = file;
        return this;
    }

    Login agent(Path socket) {
        agent = socket.toString();
        return this;
    }

    Login password(String text) {
        password = new Secret(text);
        return this;
    }

    Login knownHosts(Path file) {
        knownHosts = file;
        return this;
    }

    Login via(Login bastion) {
        bastions.add(new Bastion(bastion.address, bastion.build()));
        return this;
    }

    HostSpec host(String name, Path config) {
        SshSpec ssh = new SshSpec(build(), Optional.empty(), bastions, Optional.of(config));
        return new HostSpec(name, address, List.of(), Set.of(Role.WORKER), ssh, List.of(), HostSettings.NONE);
    }

    private SshLogin build() {
        return new SshLogin(
                Optional.ofNullable(user),
                Optional.ofNullable(port),
                Optional.ofNullable(key),
                Optional.ofNullable(certificate),
                Optional.ofNullable(agent),
                Optional.ofNullable(password),
                Optional.ofNullable(knownHosts));
    }
}
