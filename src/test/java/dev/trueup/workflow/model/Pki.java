package dev.trueup.workflow.model;

import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.Names;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import tools.jackson.databind.JsonNode;

/** Real certificates, since the planner parses them. All share one key, and the same request gives the same text. */
public final class Pki {
    private static final KeyPair KEY = newKey();
    private static final Map<List<String>, String> ISSUED = new ConcurrentHashMap<>();

    private Pki() {}

    public static String certificate(String subject, String... names) {
        return ISSUED.computeIfAbsent(
                Stream.concat(Stream.of(subject), Stream.of(names).sorted()).toList(), _ -> issue(subject, names));
    }

    /** The files that kubeadm's phases for certificates and kubeconfigs make, in their order. */
    static Map<String, String> files(Kubeadm kubeadm, String address) {
        Map<String, String> files = new LinkedHashMap<>();
        BiConsumer<String, String> pair = (name, certificate) -> {
            files.put(Layout.key(name), "key\n");
            files.put(Layout.certificate(name), certificate);
        };
        Stream.of(
                        "ca",
                        "front-proxy-ca",
                        "etcd/ca",
                        "apiserver-kubelet-client",
                        "front-proxy-client",
                        "etcd/healthcheck-client",
                        "apiserver-etcd-client")
                .forEach(name -> pair.accept(name, certificate(name)));
        Stream.of("etcd/server", "etcd/peer").forEach(name -> pair.accept(name, certificate(name, address)));
        pair.accept("apiserver", certificate("apiserver", serverNames(kubeadm, address)));
        files.put(Layout.key("sa"), "key\n");
        files.put(Layout.PKI + "/sa.pub", "key\n");
        for (String name : List.of("admin", "super-admin", "kubelet", "controller-manager", "scheduler")) {
            String client = certificate(name.equals("kubelet") ? "system:node:" + kubeadm.nodeName() : name);
            String user = "client-certificate-data: %s, client-key-data: withheld".formatted(base64(client));
            files.put(Layout.CONFIG + "/" + name + ".conf", kubeconfig(kubeadm.setting("/controlPlaneEndpoint"), user));
        }
        return files;
    }

    static String rotatingKubeconfig(String endpoint) {
        return kubeconfig(endpoint, "client-certificate: %s, client-key: %<s".formatted(Layout.KUBELET_CLIENT_PEM));
    }

    static String kubeconfig(String endpoint, String user) {
        return "clusters: [{cluster: {server: 'https://%s', certificate-authority-data: %s}}]\nusers: [{user: {%s}}]\n"
                .formatted(endpoint, base64(certificate("ca")), user);
    }

    private static String[] serverNames(Kubeadm kubeadm, String address) {
        Stream<String> usual = Stream.of(
                kubeadm.nodeName(),
                address,
                Endpoint.host(kubeadm.setting("/controlPlaneEndpoint")),
                Cidr.parse(kubeadm.setting("/networking/serviceSubnet"))
                        .orElseThrow()
                        .address(1),
                "kubernetes",
                "kubernetes.default.svc." + kubeadm.setting("/networking/dnsDomain"));
        return Stream.concat(
                        usual,
                        kubeadm.cluster()
                                .at("/apiServer/certSANs")
                                .valueStream()
                                .map(JsonNode::asString))
                .toArray(String[]::new);
    }

    private static String issue(String subject, String... names) {
        X500Name name = new X500Name("CN=" + subject);
        GeneralName[] alternatives = Stream.of(names)
                .map(text -> new GeneralName(Names.isAddress(text) ? GeneralName.iPAddress : GeneralName.dNSName, text))
                .toArray(GeneralName[]::new);
        try {
            var builder = new JcaX509v3CertificateBuilder(
                    name,
                    BigInteger.ONE,
                    Date.from(Instant.EPOCH),
                    Date.from(World.BOOT.plus(Duration.ofDays(365))),
                    name,
                    KEY.getPublic());
            if (names.length > 0) {
                builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(alternatives));
            }
            return Certificates.pem(new JcaX509CertificateConverter()
                    .getCertificate(
                            builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(KEY.getPrivate()))));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    private static KeyPair newKey() {
        try {
            return KeyPairGenerator.getInstance("EC").generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
