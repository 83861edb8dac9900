package dev.trueup.workflow.model;

import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Encryption;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.Trial;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Encryption at rest. The model's key file has a line "RESOURCE KEY..." for each resource. A key is "identity" or
 * "PROVIDER:NAME#SERIAL", so that one which is made again under its old name is another key.
 */
final class Keys {
    static final String FILE = ApiServerFiles.ENCRYPTION;
    static final String HEALTHY_FILE = Trial.healthyCopy(StaticPod.API_SERVER.name(), FILE);

    private static final String MANIFEST = Layout.manifest(StaticPod.API_SERVER.name());
    private static final List<String> RESOURCES = List.of("secrets", "configmaps");

    private Keys() {}

    static String withoutSerials(String text) {
        return text.replaceAll("#\\d+", "");
    }

    static String known(Machine host) {
        return host.text(FILE).or(() -> host.text(HEALTHY_FILE)).orElse("");
    }

    /** The file for a stage, with new keys for the names that the host has none for. */
    static String forStage(Machine host, List<String> stage, Instant now) {
        Map<String, String> byName = new HashMap<>(Map.of(Encryption.IDENTITY, Encryption.IDENTITY));
        Stream.of(known(host).split("\\s", -1)).forEach(key -> byName.put(withoutSerials(key), key));
        RESOURCES.forEach(resource -> byName.put(resource, resource));
        return stage.stream()
                .map(line -> Stream.of(line.split(" ", -1))
                        .map(word -> byName.getOrDefault(word, word + "#" + now.getEpochSecond()))
                        .collect(Collectors.joining(" ", "", "\n")))
                .collect(Collectors.joining());
    }

    /** The key with which the running API server writes. */
    static String writer(World world, String resource) {
        Running server = world.controlPlane().staticPods.get(StaticPod.API_SERVER.name());
        return keys(server.loaded().getOrDefault(FILE, ""), resource).getFirst();
    }

    /** The cluster's users write objects all the time. */
    static void storeObjects(World world) {
        RESOURCES.forEach(resource -> world.api.stored.add(new Api.Stored(resource, writer(world, resource))));
    }

    static void requireReadable(World world, String step) {
        Machine host = world.controlPlane();
        Map<String, String> readers = new TreeMap<>();
        Optional.ofNullable(host.staticPods.get(StaticPod.API_SERVER.name()))
                .ifPresent(server ->
                        readers.put("the running API server", server.loaded().getOrDefault(FILE, "")));
        wouldLoad(host, MANIFEST, FILE).ifPresent(text -> readers.put("a restarted API server", text));
        wouldLoad(host, Trial.healthyCopy(StaticPod.API_SERVER.name(), MANIFEST), HEALTHY_FILE)
                .ifPresent(text -> readers.put("the last healthy copy", text));
        readers.forEach((reader, text) -> world.api.stored.forEach(objects -> {
            if (!keys(text, objects.resource()).contains(objects.key())) {
                throw new IllegalStateException(
                        "after \"%s\", %s cannot read %s with [%s]".formatted(step, reader, objects, text.strip()));
            }
        }));
    }

    private static Optional<String> wouldLoad(Machine host, String manifest, String keyFile) {
        return host.text(manifest)
                .map(text -> text.contains(FILE)
                        ? host.text(keyFile)
                                .orElseThrow(() -> new IllegalStateException(manifest + " lacks " + keyFile))
                        : "");
    }

    private static List<String> keys(String text, String resource) {
        return text.lines()
                .filter(line -> line.startsWith(resource + " "))
                .map(line -> List.of(line.substring(resource.length() + 1).split(" ", -1)))
                .findFirst()
                .orElse(List.of(Encryption.IDENTITY));
    }
}
