package dev.trueup.spec;

import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.RSAKey;
import java.util.Optional;
import java.util.Set;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Reads the forms of private key that kubeadm does: RSA and ECDSA, in PKCS #1, SEC 1 or PKCS #8. */
public final class PrivateKeys {
    private static final byte[] SAMPLE = {1};

    private PrivateKeys() {}

    public static Optional<PrivateKey> parse(Secret pem) {
        try (PEMParser parser = new PEMParser(new StringReader(pem.reveal()))) {
            Object block = parser.readObject();
            if (!((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
                    instanceof PrivateKeyInfo info)) {
                return Optional.empty();
            }
            PrivateKey key = new JcaPEMKeyConverter()
                    .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                    .getPrivateKey(info);
            return Optional.of(key).filter(_ -> Set.of("RSA", "EC").contains(key.getAlgorithm()));
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            return Optional.empty();
        }
    }

    static boolean match(PrivateKey key, PublicKey publicHalf) {
        try {
            Signature signature = Signature.getInstance(key instanceof RSAKey ? "SHA256withRSA" : "SHA256withECDSA");
            signature.initSign(key);
            signature.update(SAMPLE);
            byte[] signed = signature.sign();
            signature.initVerify(publicHalf);
            signature.update(SAMPLE);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
