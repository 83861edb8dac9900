package dev.trueup.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The keys, known_hosts and ssh_config of a lab. */
record SshFiles(Lab lab) {
    void createKeys() {
        for (Path key : List.of(lab.key(), lab.bastionKey())) {
            if (!Files.exists(Path.of(key + ".pub"))) {
                LabFiles.remove(key);
                Program.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "trueup-lab", "-f", key.toString())
                        .run()
                        .orFail("create " + key);
            }
        }
    }

    void describeHosts() {
        String hostKeys = lab.hosts().stream()
                .map(host -> host.address() + "," + host.ipv6Address() + " "
                        + LabFiles.read(host.directory().resolve("key.pub")).orElseThrow())
                .collect(Collectors.joining());
        LabFiles.write(lab.knownHosts(), hostKeys);
        Map<String, Object> values = Map.of(
                "key", lab.key(),
                "knownHosts", lab.knownHosts(),
                "enter", String.join(" ", lab.networkPrefix()),
                "busybox", lab.supplies().tools().resolve("busybox"));
        LabFiles.write(lab.sshConfig(), LabFiles.template("ssh_config", values));
    }
}
