package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.facts.Watchlist;
import dev.trueup.release.KubernetesVersion;
import java.util.List;

/** Programs that wait on a host for their turn in an upgrade, beside the installed ones so that a link puts them in place. */
public final class Staged {
    /** The folder's name is its format version. */
    private static final String FOLDER = "/.trueup-staged-v1";

    private Staged() {}

    public static void watch(Watchlist watchlist) {
        watchlist.stat("/usr/local/bin" + FOLDER + "/*/*", "/opt/bin" + FOLDER + "/*/*");
    }

    public static String root(Host host) {
        return host.facts().system().binDir() + FOLDER;
    }

    public static String folder(Host host, KubernetesVersion version) {
        return root(host) + "/" + version;
    }

    public static boolean has(Host host, KubernetesVersion version, String program) {
        return host.facts().has(folder(host, version) + "/" + program);
    }

    public static List<String> files(Host host) {
        return host.facts().filesUnder(root(host));
    }
}
