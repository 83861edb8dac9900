package dev.trueup.remote;

import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Secret;
import dev.trueup.spec.SshSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reaches hosts with the system's OpenSSH client. No process starts before the first use. */
public final class SshFleet implements Fleet {
    private final Dialer dialer;
    private final Map<String, Shell> shells = new HashMap<>();

    public SshFleet(List<HostSpec> hosts, Passwords passwords, RunLog log) {
        dialer = new Dialer(passwords.login(), log);
        passwords.login().ifPresent(log.masker()::add);
        passwords.become().ifPresent(log.masker()::add);
        for (HostSpec host : hosts) {
            SshSpec ssh = host.ssh();
            ssh.login().password().ifPresent(log.masker()::add);
            ssh.becomePassword().ifPresent(log.masker()::add);
            ssh.bastions().forEach(bastion -> bastion.login().password().ifPresent(log.masker()::add));
            Optional<Secret> forSudo = ssh.becomePassword()
                    .or(passwords::become)
                    .or(ssh.login()::password)
                    .or(passwords::login);
            shells.put(host.name(), new SshShell(host.name(), () -> Connection.open(dialer, host, forSudo), log));
        }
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
