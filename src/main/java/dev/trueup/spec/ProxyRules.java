package dev.trueup.spec;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Pattern;

/** The rules for the proxy. No message repeats a URL, which may hold a password. */
final class ProxyRules {
    private static final Pattern EXCEPTION = Pattern.compile("[\\w.*:/\\[\\]-]+");

    private ProxyRules() {}

    static void check(ProxySpec proxy, List<Finding> findings) {
        proxy.http().ifPresent(url -> checkUrl(url, "proxy.http", findings));
        proxy.https().ifPresent(url -> checkUrl(url, "proxy.https", findings));
        for (String entry : proxy.noProxy()) {
            if (!EXCEPTION.matcher(entry).matches()
                    || (entry.contains("/") && Cidr.parse(entry).isEmpty())) {
                findings.add(
                        Finding.error("proxy.noProxy", Wording.quote(entry) + " is not a name, an address or a range"));
            }
        }
        if (!proxy.isSet() && !proxy.noProxy().isEmpty()) {
            findings.add(Finding.warning("proxy.noProxy", "has no effect without proxy.http or proxy.https"));
        }
    }

    private static void checkUrl(Secret url, String field, List<Finding> findings) {
        if (!isProxyUrl(url.reveal())) {
            findings.add(
                    Finding.error(
                            field,
                            "must be http://[USER:PASSWORD@]HOST[:PORT], with special characters in the password percent-encoded"));
        } else if (url.reveal().contains("@")) {
            findings.add(Finding.warning(
                    field,
                    "kubeadm puts these credentials in the pod specs of the control plane and kube-proxy, and in the"
                            + " ConfigMap kubeadm-config, where whoever may read those sees them"));
        }
    }

    private static boolean isProxyUrl(String text) {
        try {
            URI url = new URI(text);
            return text.matches("https?://[^/?#]+/?") && url.getHost() != null && url.getPort() <= SshRules.MAX_PORT;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
