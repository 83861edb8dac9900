package dev.trueup.lab;

import dev.trueup.lab.HostOptions.Trait;
import dev.trueup.release.KubernetesVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A named set of local hosts on a closed network. Every step is safe to repeat after a kill. */
public final class Lab {
    public static final KubernetesVersion DEFAULT_KUBERNETES = new KubernetesVersion(1, 33, 4);
    public static final String REGISTRY = "10.77.0.1:5000";
    public static final String MIRROR = "10.77.0.1:8080";
    public static final String BUSYBOX_IMAGE = REGISTRY + "/busybox:1";

    /** Debian's etcd is this version, whichever tag kubeadm would choose. */
    public static final String ETCD_TAG = "3.5.16-0";

    private static final int FIRST_HOST_NUMBER = 11;
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,39}");

    private final LabSettings settings;
    private final String name;

    /** A handle on a lab, which need not exist yet. */
    public Lab(LabSettings settings, String name) {
        requirePlainName(name);
        Machine.requireRoot();
        this.settings = settings;
        this.name = name;
    }

    /** Starts the network, with the registry and the mirror holding this version besides any earlier ones. */
    public void start(KubernetesVersion version) {
        Machine.prepare(settings.progress());
        exclusively(() -> {
            LabState known = LabState.read(directory())
                    .orElseGet(() -> new LabState(chooseSource(), DEFAULT_KUBERNETES, List.of()));
            if (settings.source().filter(source -> source != known.source()).isPresent()) {
                throw new LabException("this lab was made with TRUEUP_LAB_SOURCE="
                        + known.source().label() + "; take it down to change that");
            }
            known.write(directory());
            network().start(directory(), supplies());
            supplies().provideKubernetes(version);
            known.with(version).write(directory());
            new SshFiles(this).createKeys();
        });
    }

    /** Creates those of the hosts that are new, boots all of them, and waits for their sshd. */
    public List<LabHost> add(List<HostOptions> wanted) {
        exclusively(() -> {
            supplies().hostRoot(false);
            if (wanted.stream().anyMatch(options -> options.has(Trait.BLANK))) {
                supplies().provideRuntime();
            }
            wanted.forEach(this::create);
            new SshFiles(this).describeHosts();
            Concurrently.forEach(wanted, options -> host(options.name()).boot());
        });
        return wanted.stream().map(options -> host(options.name())).toList();
    }

    public boolean exists() {
        return LabState.read(directory()).isPresent();
    }

    public List<LabHost> hosts() {
        return state().hosts().stream()
                .map(host -> new LabHost(this, host.options(), host.number()))
                .toList();
    }

    public LabHost host(String hostName) {
        List<LabHost> hosts = hosts();
        return hosts.stream()
                .filter(host -> host.name().equals(hostName))
                .findFirst()
                .orElseThrow(() -> new LabException("the lab has no host '" + hostName + "'; it has "
                        + hosts.stream().map(LabHost::name).collect(Collectors.joining(", "))));
    }

    /** The version that the lab was last started with. */
    public KubernetesVersion kubernetes() {
        return state().kubernetes();
    }

    /** The words before a command that run it in the lab's network. */
    public List<String> networkPrefix() {
        if (!Files.exists(network().namespace())) {
            throw notUp();
        }
        return network().prefix();
    }

    /** kubectl on the machine, as the administrator of the first running control-plane host. */
    public Program kubectl(List<String> arguments) {
        for (LabHost host : hosts()) {
            Optional<Path> kubeconfig = host.file("etc/kubernetes/admin.conf");
            if (kubeconfig.isPresent()) {
                // In the host's own network, which also reaches one behind a bastion.
                List<String> words = new ArrayList<>(host.networkPrefix());
                words.add(binary(kubernetes(), "kubectl").toString());
                words.addAll(
                        List.of("--kubeconfig=" + kubeconfig.get(), "--server=https://" + host.address() + ":6443"));
                // The certificate of an IPv6 cluster lacks that address.
                words.add("--tls-server-name=kubernetes");
                words.add("--cache-dir=" + directory().resolve("kubectl-cache"));
                return Program.of(words, arguments).env(Map.of("NO_PROXY", "*", "no_proxy", "*"));
            }
        }
        throw new LabException("no running lab host has a control plane yet; 'trueup apply' installs one");
    }

    /** OpenSSH to a host, from any network. */
    public Program ssh(String hostName, List<String> command) {
        return Program.of(
                List.of(
                        "ssh",
                        "-F",
                        sshConfig().toString(),
                        "--",
                        host(hostName).address()),
                command);
    }

    /** kubeadm, kubelet or kubectl, of a version that the lab was started with. */
    public Path binary(KubernetesVersion version, String program) {
        return supplies().binary(version, program);
    }

    /** The private key that logs in as root on every host but a bastion. */
    public Path key() {
        return directory().resolve("key");
    }

    public Path bastionKey() {
        return directory().resolve("bastion-key");
    }

    public Path knownHosts() {
        return directory().resolve("known_hosts");
    }

    /** An ssh_config that reaches the hosts from the machine's own network. */
    public Path sshConfig() {
        return directory().resolve("ssh_config");
    }

    public Path directory() {
        return settings.labs().resolve(name);
    }

    /** Removes the lab's processes, namespaces, cgroups and files. The cache stays. */
    public void down() {
        if (exists()) {
            Concurrently.forEach(hosts(), LabHost::powerCut);
        }
        network().stop();
        LabClusterFile.removeWritten(this);
        LabFiles.remove(runtimeDirectory());
        LabFiles.remove(directory());
    }

    static void requirePlainName(String name) {
        if (!PLAIN_NAME.matcher(name).matches()) {
            throw new LabException("'" + name + "' must be at most 40 lower-case letters, digits and hyphens");
        }
    }

    /** Namespaces and cgroups are machine-wide, so labs of the same name in two directories must differ there. */
    LabNetwork network() {
        boolean usual = settings.directory().equals(LabSettings.DEFAULT_DIRECTORY);
        String suffix = usual
                ? ""
                : "_" + Integer.toHexString(settings.directory().toString().hashCode());
        return new LabNetwork("trueup-" + name + suffix);
    }

    /** runc's state, which must not outlive the machine's own reboot. */
    Path runtimeDirectory() {
        return Path.of("/run", network().name() + ".runc");
    }

    Supplies supplies() {
        return new Supplies(
                new Cache(settings.cache(), settings.progress()), state().source(), settings.sites(), network());
    }

    private void create(HostOptions options) {
        LabState state = state();
        if (state.hosts().stream().noneMatch(host -> host.options().name().equals(options.name()))) {
            int number = FIRST_HOST_NUMBER + state.hosts().size();
            new LabHost(this, options, number).createDisk();
            state.with(new LabState.Host(options, number)).write(directory());
        } else if (!host(options.name()).options().equals(options)) {
            throw new LabException("the lab already has another kind of host named " + options.name());
        }
    }

    private Source chooseSource() {
        return settings.source().orElseGet(() -> {
            if (settings.sites().areReachable()) {
                return Source.OFFICIAL;
            }
            settings.progress()
                    .accept("the official downloads cannot be reached; using conda-forge and Debian packages");
            return Source.PACKAGES;
        });
    }

    private void exclusively(Runnable action) {
        LabFiles.locked(LabFiles.privateDirectory(directory()).resolve("lock"), action);
    }

    private LabState state() {
        return LabState.read(directory()).orElseThrow(Lab::notUp);
    }

    private static LabException notUp() {
        return new LabException("the lab is not up; 'trueup lab up' starts it");
    }
}
