package dev.trueup.workflow.model;

import dev.trueup.parts.StaticPod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A control plane, two workers and their API. It changes in small steps, and a run can be killed before any of them. */
public final class World {
    /** The world as a run would leave it if it were killed just before a step of this kind. */
    public record Moment(String kind, String step, World world) {}

    /** What happens between a kill and the next run. */
    public enum Aftermath {
        NOTHING,
        KUBELET_READS_MANIFESTS,
        REBOOT
    }

    static final Instant BOOT = Instant.parse("2030-01-01T00:00:00Z");
    static final String TRUST_BUNDLE = "/etc/ssl/certs/ca-certificates.crt";

    final List<Machine> machines;
    final Api api;
    private final List<Moment> history = new ArrayList<>();
    private Instant now;
    private @Nullable World beforeStep;

    private World(List<Machine> machines, Api api, Instant now) {
        this.machines = machines;
        this.api = api;
        this.now = now;
    }

    /** Debian hosts at 192.0.2.1 to 192.0.2.3 on which trueup has never run. */
    public static World bare() {
        List<Machine> machines = Stream.of(1, 2, 3)
                .map(number -> new Machine("192.0.2." + number))
                .toList();
        for (Machine host : machines) {
            Stream.of(
                            "iptables",
                            "nft",
                            "conntrack",
                            "socat",
                            "ethtool",
                            "ipvsadm",
                            "ipset",
                            "ip",
                            "curl",
                            "modprobe",
                            "mount",
                            "tar",
                            "gzip",
                            "apt-get",
                            "update-ca-certificates")
                    .forEach(name -> host.files.put("/usr/bin/" + name, new Machine.File("", BOOT)));
            host.files.put(TRUST_BUNDLE, new Machine.File("", BOOT));
        }
        return new World(machines, new Api(), BOOT.plusSeconds(60));
    }

    /** The same world without its history. */
    public World copy() {
        return new World(machines.stream().map(Machine::copy).toList(), api.copy(), now);
    }

    /** One moment between every two steps. */
    public List<Moment> history() {
        return List.copyOf(history);
    }

    public boolean isUntouched() {
        return beforeStep == null;
    }

    /** Everything that is in force or would be after a reboot, in a form that can be compared. */
    public Map<String, String> state() {
        return State.of(this);
    }

    public World after(Aftermath aftermath) {
        World later = copy();
        switch (aftermath) {
            case NOTHING -> {}
            case KUBELET_READS_MANIFESTS -> StaticPods.catchUp(later, later.controlPlane());
            case REBOOT -> later.machines.forEach(host -> Systemd.reboot(later, host));
        }
        later.step("aftermath", aftermath.name());
        return later.copy();
    }

    Machine controlPlane() {
        return machines.getFirst();
    }

    Instant now() {
        return now;
    }

    /** A time that is later than all before it, also by the API's clock, which counts in seconds. */
    Instant tick() {
        now = now.plusSeconds(2);
        return now;
    }

    boolean isApiUp() {
        return StaticPods.isHealthy(controlPlane(), StaticPod.API_SERVER.name());
    }

    /** Ends a step: the cluster reacts to it, and nothing in etcd may have become unreadable. */
    void step(String kind, String what) {
        if (isApiUp()) {
            Controllers.react(this);
            Keys.storeObjects(this);
        }
        Keys.requireReadable(this, kind + " " + what);
        tick();
        if (beforeStep != null) {
            history.add(new Moment(kind, what, beforeStep));
        }
        beforeStep = copy();
    }
}
