package dev.trueup.lab;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The network namespace that holds a lab's bridges, registry and file mirror. */
record LabNetwork(String name) {
    Path namespace() {
        return Path.of("/run/netns", name);
    }

    List<String> prefix() {
        return List.of("nsenter", "--net=" + namespace(), "--");
    }

    void start(Path labDirectory, Supplies supplies) {
        Program.script(Program.oneAtATime(labDirectory.resolve("network.lock")), "network-up.sh")
                .env(Map.of("NETNS", namespace(), "LAB", labDirectory, "TOOLS", supplies.tools()))
                .env(Map.of("REGISTRY", Lab.REGISTRY, "IMAGES", supplies.images()))
                .env(Map.of("MIRROR_ADDRESS", Lab.MIRROR, "MIRROR", supplies.mirror()))
                .run()
                .orFail("start the lab's network");
    }

    void stop() {
        Program.script(List.of(), "network-down.sh")
                .env(Map.of("NETNS", namespace()))
                .run()
                .orFail("remove the lab's network");
    }
}
