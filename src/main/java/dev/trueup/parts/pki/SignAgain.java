package dev.trueup.parts.pki;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.parts.Certificates;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.DefaultSignatureAlgorithmIdentifierFinder;

/** Gives a certificate new dates. It keeps its subject, extensions and key, so no private key leaves its host. */
record SignAgain(Holding ca, Host host, String path, X509Certificate old, Duration lifetime) implements Step {
    private static final Duration DEADLINE = Duration.ofSeconds(30);
    private static final Duration CLOCK_ERROR = Duration.ofMinutes(5);
    private static final SecureRandom SERIALS = new SecureRandom();

    @Override
    public void run(StepContext context) {
        try {
            X509CertificateHolder template = new X509CertificateHolder(old.getEncoded());
            Instant now = Instant.now().plus(host.facts().system().clockAhead().least());
            var builder = new X509v3CertificateBuilder(
                    template.getIssuer(),
                    new BigInteger(63, SERIALS).add(BigInteger.ONE),
                    Date.from(now.minus(CLOCK_ERROR)),
                    Date.from(now.plus(lifetime)),
                    template.getSubject(),
                    template.getSubjectPublicKeyInfo());
            for (Object id : template.getExtensionOIDs()) {
                builder.addExtension(template.getExtension((ASN1ObjectIdentifier) id));
            }
            X509Certificate renewed = new JcaX509CertificateConverter()
                    .getCertificate(
                            builder.build(new HostSigner(context.shell(ca.host().name()), ca)));
            if (!Certificates.isSignedBy(renewed, ca.certificate().orElseThrow())) {
                throw new Failure(ca.host().name() + " did not sign it with the key of "
                        + ca.key().publicPath());
            }
            Script put =
                    Script.of(PkiPart.class, "put-copy").with("path", path).with("text", Certificates.pem(renewed));
            RunScript.on(host.name(), put).run(context);
        } catch (IOException | CertificateException e) {
            throw new Failure(path + " cannot be signed again: " + e.getMessage());
        }
    }

    /** Signs with the CA's key where that is. */
    private static final class HostSigner implements ContentSigner {
        private final Shell shell;
        private final Holding ca;
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();

        HostSigner(Shell shell, Holding ca) {
            this.shell = shell;
            this.ca = ca;
        }

        @Override
        public AlgorithmIdentifier getAlgorithmIdentifier() {
            boolean rsa = ca.certificate().orElseThrow().getPublicKey() instanceof RSAKey;
            return new DefaultSignatureAlgorithmIdentifierFinder().find(rsa ? "SHA256withRSA" : "SHA256withECDSA");
        }

        @Override
        public OutputStream getOutputStream() {
            return content;
        }

        @Override
        public byte[] getSignature() {
            Script script = Script.of(PkiPart.class, "sign")
                    .with("key", ca.key().privatePath())
                    .with("content", Base64.getEncoder().encodeToString(content.toByteArray()));
            return Base64.getMimeDecoder()
                    .decode(Failure.unlessSucceeded(script, shell.read(script, DEADLINE))
                            .stdout());
        }
    }
}
