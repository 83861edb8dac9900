package dev.trueup.parts.containerd;

/**
 * An image's name, completed as containerd does.
 *
 * @param version the digest if there is one, and otherwise the tag
 */
public record ImageName(String registry, String repository, String version) {
    public static ImageName parse(String image) {
        String[] digested = image.split("@", 2);
        String name = digested[0];
        int colon = name.lastIndexOf(':');
        boolean tagged = colon > name.lastIndexOf('/');
        String tag = tagged ? name.substring(colon + 1) : "latest";
        String version = digested.length == 2 ? digested[1] : tag;
        String path = tagged ? name.substring(0, colon) : name;
        String[] words = path.split("/", 2);
        // Without a dot or a port, the first word is an account at Docker Hub.
        if (words.length == 2 && words[0].matches("localhost|.*[.:].*")) {
            return new ImageName(words[0], words[1], version);
        }
        return new ImageName("docker.io", words.length == 2 ? path : "library/" + path, version);
    }

    @Override
    public String toString() {
        return registry + "/" + repository + (version.contains(":") ? "@" : ":") + version;
    }
}
