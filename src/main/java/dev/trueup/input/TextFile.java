package dev.trueup.input;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads a file or a pipe of limited size as UTF-8, or as what its byte order mark says. */
final class TextFile {
    static final int MAX_MEBIBYTES = 4;
    private static final int MAX_BYTES = MAX_MEBIBYTES << 20;

    private TextFile() {}

    /** Throws {@link BadInput} with the cause alone; the caller names the file. */
    static String read(Path file) {
        if (Files.isDirectory(file)) {
            throw refusal("is a directory, not a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw refusal("is larger than the limit of " + MAX_MEBIBYTES + " MiB");
            }
            return new YamlUnicodeReader(new ByteArrayInputStream(bytes)).readAllAsString();
        } catch (NoSuchFileException e) {
            throw refusal("no such file");
        } catch (AccessDeniedException e) {
            throw refusal("permission denied");
        } catch (CharacterCodingException e) {
            throw refusal("is not UTF-8 text; save it as UTF-8");
        } catch (IOException e) {
            throw refusal("cannot be read: " + e.getMessage());
        }
    }

    /** For a file that another one names at a position. */
    static String read(Path file, Position named) {
        try {
            return read(file);
        } catch (BadInput unreadable) {
            throw new BadInput(named, file + ": " + unreadable.getMessage());
        }
    }

    private static BadInput refusal(String cause) {
        return new BadInput(Position.WHOLE_FILE, cause);
    }
}
