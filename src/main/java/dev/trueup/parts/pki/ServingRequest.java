package dev.trueup.parts.pki;

import dev.trueup.engine.Host;
import dev.trueup.parts.NodeAddresses;
import dev.trueup.spec.Wording;
import inet.ipaddr.ipv4.IPv4Address;
import inet.ipaddr.ipv6.IPv6Address;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A request for a kubelet's serving certificate, as the API has it. */
record ServingRequest(ObjectNode object) {
    private static final String NODE_PREFIX = "system:node:";
    private static final String NODES = "system:nodes";
    private static final String SERVER_AUTH = "server auth";
    private static final Set<String> USAGES = Set.of("digital signature", "key encipherment", SERVER_AUTH);

    /** Empty unless it is such a request, and nobody has decided on it. */
    static Optional<ServingRequest> pending(String json) {
        try {
            return JsonMapper.shared().readTree(json) instanceof ObjectNode object
                            && object.at("/spec/signerName").asString("").equals("kubernetes.io/kubelet-serving")
                            && object.at("/status/conditions").isEmpty()
                    ? Optional.of(new ServingRequest(object))
                    : Optional.empty();
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    String name() {
        return object.at("/metadata/name").asString("");
    }

    boolean isFrom(Host host) {
        return object.at("/spec/username").asString("").equals(NODE_PREFIX + host.name())
                && texts("/spec/groups").contains(NODES);
    }

    /** Why a host that made it may not have what it asks for. */
    Optional<String> objection(Host host) {
        Set<String> usages = texts("/spec/usages");
        if (!usages.contains(SERVER_AUTH) || !USAGES.containsAll(usages)) {
            return Optional.of("it asks for other usages than a server's");
        }
        try {
            PKCS10CertificationRequest request = decode();
            return hasSubjectOf(request.getSubject(), host)
                    ? objectionToNames(request, host)
                    : Optional.of("its subject is not that of " + host.name());
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            return Optional.of("it cannot be read");
        }
    }

    /** The object to write. It bears the version that was judged, so no other request of that name is approved. */
    String approval() {
        ObjectNode approved = object.deepCopy();
        approved.withArray("/status/conditions")
                .addObject()
                .put("type", "Approved")
                .put("status", "True")
                .put("reason", "TrueupApproved")
                .put("message", "It matches a host in the cluster file.");
        return approved.toString();
    }

    private PKCS10CertificationRequest decode() throws IOException {
        byte[] pem = Base64.getDecoder().decode(object.at("/spec/request").asString(""));
        String text = new String(pem, StandardCharsets.US_ASCII);
        // With several blocks, the signer's parser and this one might not pick the same.
        if (text.lastIndexOf("-----BEGIN") == 0) {
            try (PEMParser parser = new PEMParser(new StringReader(text))) {
                if (parser.readObject() instanceof PKCS10CertificationRequest request) {
                    return request;
                }
            }
        }
        throw new IOException("not one request");
    }

    private static boolean hasSubjectOf(X500Name subject, Host host) {
        List<String> parts = Stream.of(subject.getRDNs())
                .flatMap(part -> Stream.of(part.getTypesAndValues()))
                .map(part -> part.getType() + "=" + part.getValue())
                .toList();
        return parts.size() == 2
                && parts.containsAll(List.of(BCStyle.O + "=" + NODES, BCStyle.CN + "=" + NODE_PREFIX + host.name()));
    }

    private static Optional<String> objectionToNames(PKCS10CertificationRequest request, Host host) {
        Attribute[] attributes = request.getAttributes();
        boolean plain = attributes.length == 1 && attributes[0].getAttrValues().size() == 1;
        GeneralNames names = plain
                ? GeneralNames.fromExtensions(request.getRequestedExtensions(), Extension.subjectAlternativeName)
                : null;
        if (names == null || names.getNames().length == 0) {
            return Optional.of("it has no plain list of names");
        }
        List<String> foreign = Stream.of(names.getNames())
                .filter(name -> !belongsTo(name, host))
                .map(ServingRequest::spell)
                .map(Wording::quote)
                .toList();
        return foreign.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "it names " + String.join(", ", foreign) + ", which the file does not give " + host.name());
    }

    private static boolean belongsTo(GeneralName name, Host host) {
        return switch (name.getTagNo()) {
            case GeneralName.dNSName -> spell(name).equals(host.name());
            case GeneralName.iPAddress -> NodeAddresses.of(host).contains(spell(name));
            default -> false;
        };
    }

    private static String spell(GeneralName name) {
        if (name.getTagNo() != GeneralName.iPAddress) {
            return name.getName().toString();
        }
        byte[] bytes = ASN1OctetString.getInstance(name.getName()).getOctets();
        return switch (bytes.length) {
            case 4 -> new IPv4Address(bytes).toCanonicalString();
            case 16 -> new IPv6Address(bytes).toCanonicalString();
            default -> HexFormat.of().formatHex(bytes);
        };
    }

    private Set<String> texts(String pointer) {
        return object.at(pointer).valueStream().map(item -> item.asString("")).collect(Collectors.toSet());
    }
}
