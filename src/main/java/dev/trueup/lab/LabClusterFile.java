package dev.trueup.lab;

import dev.trueup.lab.HostOptions.Trait;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The cluster.yaml of a lab's hosts. Blank hosts get the upstream runtime from the mirror, and a bastion is used. */
public final class LabClusterFile {
    private static final String HEADER =
            "# Written by 'trueup lab up', which replaces this file while it starts with this line.";
    private static final String WRITTEN_PATH = "cluster-file-path";
    private static final String WRITTEN_TEXT = "cluster-file-text";

    private LabClusterFile() {}

    /** The text for a trueup that runs in the lab's network. */
    public static String text(Lab lab) {
        return render(lab, List.of());
    }

    /** Throws unless the file is missing or a lab's. */
    public static void requireReplaceable(Path file) {
        if (!Files.isDirectory(Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file))) {
            throw new LabException("cannot write " + file + ": its directory does not exist");
        }
        boolean ours = Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && LabFiles.read(file).orElse("").startsWith(HEADER);
        if (!ours && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new LabException(file + " exists and is not the lab's; name another file with -f");
        }
    }

    /** Writes a file that also works from the machine's own network, unless the hosts are blank or have a bastion. */
    public static void write(Lab lab, Path file) {
        requireReplaceable(file);
        String text = render(lab, List.of("config: " + lab.sshConfig()));
        LabFiles.write(
                lab.directory().resolve(WRITTEN_PATH), file.toAbsolutePath().toString());
        LabFiles.write(lab.directory().resolve(WRITTEN_TEXT), text);
        LabFiles.write(file, text);
    }

    /** Removes the file that was last written, unless the user has edited it. */
    static void removeWritten(Lab lab) {
        Optional<String> written = LabFiles.read(lab.directory().resolve(WRITTEN_TEXT));
        LabFiles.read(lab.directory().resolve(WRITTEN_PATH))
                .map(Path::of)
                .filter(file -> Files.isRegularFile(file) && LabFiles.read(file).equals(written))
                .ifPresent(LabFiles::remove);
    }

    private static String render(Lab lab, List<String> moreSsh) {
        List<LabHost> members = lab.hosts().stream()
                .filter(host -> !host.options().actsAsBastion())
                .toList();
        boolean upstream = members.stream().anyMatch(host -> host.options().has(Trait.BLANK));
        return LabFiles.template(
                "cluster.yaml",
                Map.of(
                        "header",
                        HEADER,
                        "version",
                        lab.kubernetes(),
                        "ssh",
                        block(Stream.concat(ssh(lab), moreSsh.stream())),
                        "hosts",
                        block(members.stream().map(LabClusterFile::entry)),
                        "artifacts",
                        block(artifacts(lab, upstream)),
                        "registry",
                        Lab.REGISTRY,
                        "etcdTag",
                        Lab.ETCD_TAG,
                        "install",
                        upstream ? "upstream" : "system",
                        "criPlugin",
                        upstream ? "io.containerd.cri.v1.runtime" : "io.containerd.grpc.v1.cri"));
    }

    private static Stream<String> ssh(Lab lab) {
        Stream<String> bastion = lab.hosts().stream()
                .filter(host -> host.options().actsAsBastion())
                .limit(1)
                .map(host -> "bastion: [{address: %s, user: root, key: %s, knownHosts: %s}]"
                        .formatted(host.address(), lab.bastionKey(), lab.knownHosts()));
        return Stream.concat(Stream.of("user: root", "key: " + lab.key(), "knownHosts: " + lab.knownHosts()), bastion);
    }

    private static String entry(LabHost host) {
        String roles = host.options().roles().stream()
                .sorted()
                .map(role -> role.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .collect(Collectors.joining(", "));
        return "- {name: %s, address: %s, roles: [%s]}".formatted(host.name(), host.address(), roles);
    }

    private static Stream<String> artifacts(Lab lab, boolean upstream) {
        String kubernetes = "/release/v{version}/bin/linux/{arch}/{name}";
        if (!upstream) {
            return Stream.of("kubernetes: " + lab.supplies().mirror() + kubernetes);
        }
        String site = "http://" + Lab.MIRROR;
        String release = "/releases/download/v{version}/";
        return Stream.of(
                "kubernetes: " + site + kubernetes,
                "containerd: " + site + "/containerd/containerd" + release + "containerd-{version}-linux-{arch}.tar.gz",
                "runc: " + site + "/opencontainers/runc" + release + "runc.{arch}",
                "cniPlugins: " + site + "/containernetworking/plugins" + release
                        + "cni-plugins-linux-{arch}-v{version}.tgz");
    }

    private static String block(Stream<String> lines) {
        return lines.map(line -> "  " + line).collect(Collectors.joining("\n"));
    }
}
