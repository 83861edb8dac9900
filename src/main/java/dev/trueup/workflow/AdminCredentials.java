package dev.trueup.workflow;

import dev.trueup.engine.Failure;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Result;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * What a kubeconfig for the cluster's administrator needs; the data are in base64.
 *
 * @param server an address that the operator's machine can resolve, which the stable name is not
 * @param tlsServerName a name that is in the API server's certificate, whatever address leads to it
 */
public record AdminCredentials(
        String server, String tlsServerName, String caData, String certificateData, Secret keyData) {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    private record Answer(AdminCredentials credentials, boolean ready) {}

    /** From the first control plane whose API server is ready, or else from the first that has any. */
    static AdminCredentials read(ClusterSpec spec, Fleet fleet) {
        List<AdminCredentials> unready = new ArrayList<>();
        List<RuntimeException> troubles = new ArrayList<>();
        for (HostSpec host : spec.controlPlanes()) {
            try {
                Answer answer = ask(spec, host, fleet.shell(host.name()));
                if (answer.ready()) {
                    return answer.credentials();
                }
                unready.add(answer.credentials());
            } catch (RemoteException | Failure e) {
                troubles.add(e);
            }
        }
        if (!unready.isEmpty()) {
            return unready.getFirst();
        }
        throw troubles.size() == 1
                ? troubles.getFirst()
                : new Failure(
                        troubles.stream().map(RuntimeException::getMessage).collect(Collectors.joining("\n")));
    }

    private static Answer ask(ClusterSpec spec, HostSpec host, Shell shell) {
        String ownEnd = shell.connect();
        Result result = shell.read(
                Scripts.watching(AdminCredentials.class, "read-admin").withSecretOutput(), DEADLINE);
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
        // The file's endpoint counts only once apply has moved the cluster to it.
        String endpoint = Endpoint.ofFile(spec);
        boolean named = spec.endpoint().isNamed()
                && config.at("/clusters/0/cluster/server").asString("").equals("https://" + endpoint);
        return new Answer(
                new AdminCredentials(
                        "https://" + (named ? endpoint : Endpoint.at(address)),
                        named ? Endpoint.host(endpoint) : "kubernetes",
                        ca,
                        certificate,
                        new Secret(key)),
                result.stdout().lines().anyMatch("# ready"::equals));
    }
}
