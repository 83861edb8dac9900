package dev.trueup.parts.removal;

import dev.trueup.parts.Certificates;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a machine says of itself through identify.sh.
 *
 * @param memberName from its etcd's manifest, or else its kubelet's flags
 * @param heldMember kubeadm's etcd has run there, so the data folder is the cluster's
 */
record Identity(
        String machineId,
        String memberName,
        boolean heldMember,
        boolean isBlank,
        Optional<X509Certificate> authority,
        Optional<X509Certificate> etcdAuthority) {

    static Identity parse(String output) {
        Map<String, String> said = output.lines()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.groupingBy(
                        pair -> pair[0], Collectors.mapping(pair -> pair[1], Collectors.joining("\n"))));
        return new Identity(
                said.getOrDefault("machine", ""),
                said.getOrDefault("name", ""),
                said.containsKey("member"),
                !said.containsKey("installed"),
                Certificates.parse(said.getOrDefault("ca", "")),
                Certificates.parse(said.getOrDefault("etcd-ca", "")));
    }
}
