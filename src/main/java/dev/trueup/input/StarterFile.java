package dev.trueup.input;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The short, commented cluster file that {@code init} writes. Each host is ADDRESS or NAME=ADDRESS. */
public record StarterFile(
        String name, String kubernetes, Optional<String> user, List<String> controlPlanes, List<String> workers) {
    public static final String DEFAULT_KUBERNETES = "1.34.3";

    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)\\w[\\w.-]*");

    public String text() {
        String hosts = hosts(controlPlanes, "cp", workers.isEmpty() ? "control-plane, worker" : "control-plane")
                + hosts(workers, "w", "worker");
        String login = user.map(given -> "user: " + scalar(given)).orElse("# user: root");
        return """
            # 'trueup plan' shows how the hosts differ from this file; 'trueup apply' makes them match.
            # Every field is described in docs/cluster-file.md.
            apiVersion: trueup/v1
            kind: Cluster
            name: %s
            kubernetes: %s

            # What is unset here comes from ~/.ssh/config and your SSH agent.
            ssh:
              %s # root, or a user with sudo
              # key: ~/.ssh/id_ed25519
              # bastion: {address: bastion.example.com, user: jump}

            # A name becomes the Node's name. Add nodeAddress if the cluster should use another IP than SSH does.
            hosts:
            %s
            # The ranges must not overlap the hosts' own networks, and cannot be changed later.
            # network:
            #   plugin: bridge # for hosts on one segment; none, to install your own
            #   pods: 10.244.0.0/16
            #   services: 10.96.0.0/12
            """.formatted(scalar(name), scalar(kubernetes), login, hosts);
    }

    private String hosts(List<String> hosts, String prefix, String roles) {
        Set<String> taken = Stream.concat(controlPlanes.stream(), workers.stream())
                .filter(host -> host.contains("="))
                .map(host -> host.substring(0, host.indexOf('=')).strip())
                .collect(Collectors.toSet());
        Iterator<String> freeNames = Stream.iterate(1, number -> number + 1)
                .map(number -> prefix + number)
                .filter(free -> !taken.contains(free))
                .iterator();
        var lines = new StringBuilder();
        for (String host : hosts) {
            int equals = host.indexOf('=');
            String hostName = equals < 0 ? freeNames.next() : host.substring(0, equals);
            lines.append("  - {name: %s, address: %s, roles: [%s]}\n"
                    .formatted(scalar(hostName), scalar(host.substring(equals + 1)), roles));
        }
        return lines.toString();
    }

    /** A JSON string is a YAML string too. */
    private static String scalar(String given) {
        String text = given.strip();
        return PLAIN.matcher(text).matches() ? text : JsonMapper.shared().writeValueAsString(text);
    }
}
