package dev.trueup.kubeadm;

import java.util.Optional;

/** The kubelet expands $(NAME) and $$ in a container's command and environment; a user's text must arrive as it is. */
public final class PodText {
    private PodText() {}

    public static String escape(String text) {
        return text.replace("$", "$$");
    }

    /** What the process gets; empty if that depends on a variable. */
    public static Optional<String> expand(String text) {
        return text.replace("$$", "").contains("$(") ? Optional.empty() : Optional.of(text.replace("$$", "$"));
    }
}
