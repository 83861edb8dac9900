package dev.trueup.remote;

import java.util.Arrays;
import java.util.Optional;

/** How a login becomes root. The probe prints these names. */
enum Root {
    ALREADY(""),
    SUDO("sudo -n "),
    SUDO_WITH_PASSWORD("sudo -k -S -p '' ");

    private final String prefix;

    Root(String prefix) {
        this.prefix = prefix;
    }

    String prefix() {
        return prefix;
    }

    static Optional<Root> named(String name) {
        return Arrays.stream(values()).filter(root -> root.name().equals(name)).findFirst();
    }
}
