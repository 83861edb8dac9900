package dev.trueup.workflow;

import dev.trueup.engine.Failure;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Secret;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/**
 * What a kubeconfig for the cluster's administrator needs; the data are in base64.
 *
 * @param server an address that the operator's machine can resolve, which the endpoint's name is not
 * @param tlsServerName a name that is in the API server's certificate, whatever address leads to it
 */
public record AdminCredentials(
        String server, String tlsServerName, String caData, String certificateData, Secret keyData) {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    static AdminCredentials read(ClusterSpec spec, Fleet fleet) {
        HostSpec host = spec.controlPlanes().getFirst();
        Shell shell = fleet.shell(host.name());
        String ownEnd = shell.connect();
        Result result =
                shell.read(Script.of(AdminCredentials.class, "read-admin").withSecretOutput(), DEADLINE);
        JsonNode config = Yaml.read(result.stdout());
        String ca = config.at("/clusters/0/cluster/certificate-authority-data").asString("");
        String certificate = config.at("/users/0/user/client-certificate-data").asString("");
        String key = config.at("/users/0/user/client-key-data").asString("");
        if (!result.succeeded() || ca.isEmpty() || certificate.isEmpty() || key.isEmpty()) {
            throw new Failure(host.name() + " has no usable " + Layout.ADMIN_CONF + "; run trueup apply first");
        }
        // A name without a dot may be an alias that only ssh knows.
        String address = host.address().matches("[^:]*\\.[^:]*")
                ? host.address()
                : host.nodeAddress().orElse(ownEnd);
        return new AdminCredentials("https://" + Endpoint.at(address), "kubernetes", ca, certificate, new Secret(key));
    }
}
