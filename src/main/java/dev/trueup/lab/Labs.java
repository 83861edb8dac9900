package dev.trueup.lab;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** All the labs of one directory. */
public final class Labs {
    private Labs() {}

    public static List<String> names(LabSettings settings) {
        return LabFiles.list(settings.labs()).stream()
                .map(directory -> directory.getFileName().toString())
                .toList();
    }

    /** Removes the cache, and the directory if nothing else is in it. Hosts run from the cache, so none may be left. */
    public static void removeCache(LabSettings settings) {
        List<String> left = names(settings);
        if (!left.isEmpty()) {
            settings.progress().accept("kept the cache, which other labs use: " + String.join(", ", left));
            return;
        }
        // Moved aside first: a half-removed entry would pass for a whole one.
        Path doomed = settings.cache().resolveSibling(settings.cache().getFileName() + ".removed");
        LabFiles.remove(doomed);
        if (Files.exists(settings.cache())) {
            LabFiles.rename(settings.cache(), doomed);
            LabFiles.remove(doomed);
        }
        LabFiles.remove(settings.labs());
        if (Files.isDirectory(settings.directory(), LinkOption.NOFOLLOW_LINKS)) {
            // It stays if it holds the user's own files or is a mount point.
            Program.of("rmdir", settings.directory().toString()).run();
        }
    }
}
