package dev.trueup.parts;

import java.util.Set;

/**
 * What the command line asks for beyond the file.
 *
 * @param prune remove the Nodes and members that the file does not list
 * @param remove the same, for these alone
 * @param replace hosts of the file to rebuild
 * @param renew renew certificates however long they still last
 */
public record Requests(boolean prune, Set<String> remove, Set<String> replace, boolean renew) {
    public static final Requests NONE = new Requests(false, Set.of(), Set.of(), false);

    /** Whether this run takes out a host that the file does not list. */
    public boolean removes(String name) {
        return prune || remove.contains(name);
    }
}
