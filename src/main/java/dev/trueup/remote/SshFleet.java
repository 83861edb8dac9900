package dev.trueup.remote;

import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Secret;
import dev.trueup.spec.SshSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reaches hosts with the system's OpenSSH client. No process starts before the first use. */
public final class SshFleet implements Fleet {
    private final Dialer dialer;
    private final Passwords passwords;
    private final RunLog log;
    private final Map<String, Shell> shells = new ConcurrentHashMap<>();

    public SshFleet(List<HostSpec> hosts, Passwords passwords, RunLog log) {
        this.dialer = new Dialer(passwords.login(), log);
        this.passwords = passwords;
        this.log = log;
        passwords.login().ifPresent(log.masker()::add);
        passwords.become().ifPresent(log.masker()::add);
        hosts.forEach(this::shell);
    }

    @Override
    public Shell shell(HostSpec host) {
        return shells.computeIfAbsent(host.name(), _ -> newShell(host));
    }

    private Shell newShell(HostSpec host) {
        SshSpec ssh = host.ssh();
        ssh.login().password().ifPresent(log.masker()::add);
        ssh.becomePassword().ifPresent(log.masker()::add);
        ssh.bastions().forEach(bastion -> bastion.login().password().ifPresent(log.masker()::add));
        Optional<Secret> forSudo = ssh.becomePassword()
                .or(passwords::become)
                .or(ssh.login()::password)
                .or(passwords::login);
        return new SshShell(host.name(), () -> Connection.open(dialer, host, forSudo), log);
    }

    @Override
    public Shell shell(String host) {
        Shell shell = shells.get(host);
        if (shell == null) {
            throw new IllegalArgumentException("no host is named " + host);
        }
        return shell;
    }

    @Override
    public void close() {
        dialer.close();
    }
}
