package dev.trueup.parts.pki;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Host;
import dev.trueup.engine.StepContext;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.LocalShell;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignAgainTest {
    private static final String COPY = "/etc/kubernetes/client.crt";

    @Test
    void theCopyKeepsAllButItsDates(@TempDir Path root) throws IOException {
        LocalShell disk = new LocalShell(root);
        Issued old = PkiScene.ETCD_CA.sign("O=network,CN=cilium", Instant.now(), "w1");
        Files.createDirectories(disk.path(Layout.PKI + "/etcd"));
        Files.writeString(disk.path(Layout.key("etcd/ca")), PkiScene.ETCD_CA.keyPem());
        Files.writeString(disk.path(COPY), old.pem());
        Host host = new PkiScene("", "cp1").situation().controlPlane();
        Holding ca = new Holding(host, SharedKey.ETCD_CA, PkiScene.ETCD_CA.pem(), true);

        new SignAgain(ca, host, COPY, old.certificate(), Duration.ofDays(9)).run(new StepContext(fleetOn(disk)));

        X509Certificate renewed =
                Certificates.parse(Files.readString(disk.path(COPY))).orElseThrow();
        assertThat(Certificates.flaw(
                        renewed, PkiScene.ETCD_CA.certificate(), Instant.now().plus(Duration.ofDays(8))))
                .isEmpty();
        assertThat(renewed.getPublicKey()).isEqualTo(old.keys().getPublic());
        assertThat(renewed.getSubjectX500Principal())
                .isEqualTo(old.certificate().getSubjectX500Principal());
        assertThat(Certificates.names(renewed)).containsExactly("w1");
    }

    /** Every host is the folder, and every way to run a script the same. */
    private static Fleet fleetOn(LocalShell disk) {
        Shell shell = (Shell) Proxy.newProxyInstance(
                Shell.class.getClassLoader(),
                new Class<?>[] {Shell.class},
                (_, _, arguments) -> disk.run((Script) arguments[0]));
        return new Fleet() {
            @Override
            public Shell shell(String host) {
                return shell;
            }

            @Override
            public void close() {}
        };
    }
}
