package dev.trueup.parts.pki;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.LocalShell;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts on a folder. */
class PkiScriptsTest {
    @TempDir
    private Path root;

    @Test
    void aKeyArrivesWithItsAgeAndTheOneThatItReplacesIsKept() throws Exception {
        LocalShell host = new LocalShell(root);
        Path key = write(Layout.key("sa"), "the cluster's");
        Files.setLastModifiedTime(key, FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
        Result parcel = host.run(Script.of(PkiPart.class, "give-keys").with("files", Layout.key("sa")));
        write(Layout.key("sa"), "damaged");

        Result taken = host.run(take(parcel.stdout()));

        assertThat(taken.exitCode()).as(taken.stdout()).isZero();
        assertThat(parcel.stdout().lines()).hasSize(1);
        assertThat(key).hasContent("the cluster's");
        assertThat(Files.getLastModifiedTime(key)).hasToString("2020-01-01T00:00:00Z");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
                .isEqualTo("rw-------");
        try (Stream<Path> kept = Files.walk(host.path("/etc/kubernetes/trueup-discarded"))) {
            assertThat(kept.filter(Files::isRegularFile))
                    .singleElement()
                    .satisfies(old -> assertThat(old).hasContent("damaged"));
        }
    }

    @Test
    void halfAParcelReplacesNothing() throws Exception {
        LocalShell host = new LocalShell(root);
        Path certificate = write(Layout.CA, "old");
        String parcel =
                "%s now %s\n%s now \n".formatted(certificate, PkiScene.base64("new"), host.path(Layout.key("ca")));

        assertThat(host.run(take(PkiScene.base64(parcel))).succeeded()).isFalse();
        assertThat(certificate).hasContent("old");
        assertThat(host.run(Script.of(PkiPart.class, "give-keys").with("files", Layout.key("ca")))
                        .succeeded())
                .isFalse();
    }

    @Test
    void theSearchReportsCertificatesAndNoKey() throws Exception {
        Issued client = PkiScene.ETCD_CA.sign("CN=cilium", PkiScene.FAR);
        Path both = write(
                "/etc/kubernetes/with space/both.pem",
                client.keyPem() + client.pem().replace("\n", "\r\n"));
        write("/etc/kubernetes/trueup-discarded/old.crt", client.pem());

        Result found = new LocalShell(root).run(Script.of(PkiPart.class, "find-certificates"));

        assertThat(found.stdout().lines().filter(line -> !line.contains("pem-written")))
                .containsExactly(
                        "reading\tpem " + both + "\tother",
                        "reading\tpem " + both + "\t" + client.pem().replaceAll("-----.*-----|\n", ""));
    }

    private static Script take(String parcel) {
        return Script.of(PkiPart.class, "take-keys")
                .using(Script.of(PkiPart.class, "placing"))
                .with("parcel", parcel);
    }

    private Path write(String path, String text) throws IOException {
        Path file = new LocalShell(root).path(path);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
