package dev.trueup.spec;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The rules for what reaches ssh's command line, where nothing may pass for an option. The messages repeat no value:
 * a password on the next, wrongly indented line may have become part of it.
 */
final class SshRules {
    static final int MAX_PORT = 65_535;
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");
    private static final Pattern NUMERIC = Pattern.compile("[\\d.]+");
    private static final Pattern USER = Pattern.compile("[\\p{L}\\p{N}_.][\\p{L}\\p{N}_.@+\\\\-]*");

    private SshRules() {}

    static void check(HostSpec host, String path, List<Finding> findings) {
        checkAddress(host.address(), path + ".address", findings);
        checkLogin(host.ssh().login(), path + ".ssh", findings);
        List<SshSpec.Bastion> hops = host.ssh().bastions();
        for (int i = 0; i < hops.size(); i++) {
            String hop = path + ".ssh.bastion[" + i + "]";
            checkAddress(hops.get(i).address(), hop + ".address", findings);
            checkLogin(hops.get(i).login(), hop, findings);
        }
    }

    private static void checkAddress(String address, String field, List<Finding> findings) {
        if (Names.isIpv4(address) || Names.isIpv6(address)) {
            return;
        }
        if (NUMERIC.matcher(address).matches()) {
            findings.add(Finding.error(field, "an IPv4 address is four numbers up to 255, without leading zeros"));
        } else if (address.contains("@") || address.contains(":")) {
            findings.add(Finding.error(field, "must be the address alone; user and port are fields of their own"));
        } else if (!NAME.matcher(address).matches()) {
            findings.add(Finding.error(field, "must be an IP address, a DNS name or an alias from ssh_config"));
        }
    }

    private static void checkLogin(SshLogin login, String path, List<Finding> findings) {
        if (login.user().filter(user -> !USER.matcher(user).matches()).isPresent()) {
            findings.add(Finding.error(
                    path + ".user", "must be a login name: letters, digits and . _ - @ + \\, with no hyphen first"));
        }
        if (login.port().filter(port -> port < 1 || port > MAX_PORT).isPresent()) {
            findings.add(Finding.error(path + ".port", "must be from 1 to " + MAX_PORT));
        }
    }
}
