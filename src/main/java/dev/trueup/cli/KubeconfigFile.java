package dev.trueup.cli;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A place to keep a kubeconfig. Without {@code force}, nothing that is there is lost. */
record KubeconfigFile(Path path, boolean force) {
    /** The first file that kubectl reads. */
    static Path usersOwn(Map<String, String> environment) {
        return Stream.of(environment.getOrDefault("KUBECONFIG", "").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty())
                .findFirst()
                .map(Path::of)
                .orElseGet(() ->
                        Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".kube", "config"));
    }

    void write(Kubeconfig config) {
        String text = config.yaml();
        replace(old -> {
            if (!force && old.length > 0 && !Arrays.equals(old, text.getBytes(StandardCharsets.UTF_8))) {
                throw new CommandException(path + " exists with other content; --force replaces it");
            }
            return text;
        });
    }

    void merge(Kubeconfig config) {
        replace(old -> new KubeconfigMerge(path, config, force).into(decode(old)));
    }

    private void replace(Function<byte[], String> content) {
        try {
            PrivateFile file = PrivateFile.at(path);
            file.write(content.apply(file.read()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String decode(byte[] bytes) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new CommandException("cannot merge into " + path + ": it is not UTF-8 text");
        }
    }
}
