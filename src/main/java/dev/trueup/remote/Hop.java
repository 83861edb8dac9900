package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.SshLogin;
import dev.trueup.spec.SshSpec;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One SSH server and the way to it. Hosts whose bastions are equal share their connections.
 *
 * @param via the hop before this one; when empty, ssh_config may still name one
 */
record Hop(String address, SshLogin login, Optional<Path> config, Optional<Hop> via) {
    private static final Pattern JUMP =
            Pattern.compile("(?:ssh://)?(?:(?<user>.+)@)?(?:\\[(?<ip>[^]]+)]|(?<name>[^:]+))(?::(?<port>\\d{1,5}))?");

    static Hop to(HostSpec host) {
        Optional<Hop> via = Optional.empty();
        for (SshSpec.Bastion bastion : host.ssh().bastions()) {
            via = Optional.of(
                    new Hop(bastion.address(), bastion.login(), host.ssh().config(), via));
        }
        return new Hop(host.address(), host.ssh().login(), host.ssh().config(), via);
    }

    /** The last hop of a ProxyJump of ssh_config, so that its hops get the same checks as the file's bastions. */
    Hop jump(String proxyJump) {
        Optional<Hop> last = Optional.empty();
        for (String part : proxyJump.split(",", -1)) {
            Matcher jump = JUMP.matcher(part);
            if (!jump.matches()) {
                throw new RemoteException(Kind.CONFIGURATION, "cannot read ProxyJump " + proxyJump + " of " + address);
            }
            SshLogin login = new SshLogin(
                    Optional.ofNullable(jump.group("user")),
                    Optional.ofNullable(jump.group("port")).map(Integer::valueOf),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty());
            String name = Objects.requireNonNullElse(jump.group("ip"), jump.group("name"));
            last = Optional.of(new Hop(name, login, config, last));
        }
        return last.orElseThrow();
    }
}
