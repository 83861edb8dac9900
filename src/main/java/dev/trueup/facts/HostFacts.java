package dev.trueup.facts;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one probe saw on a host. A file, unit or program that was watched and is not in its map is absent.
 *
 * @param address the host's address inside the cluster
 * @param staticPods the process of each static pod, by program name
 * @param readings the lines that the parts' own probes reported, by key
 */
public record HostFacts(
        String address,
        SystemFacts system,
        Map<String, FileFact> files,
        Map<String, UnitFact> units,
        Map<String, ProgramFact> programs,
        Map<String, ProcessFact> staticPods,
        Map<String, List<String>> readings) {

    public boolean has(String path) {
        return files.containsKey(path);
    }

    public Optional<FileFact> file(String path) {
        return Optional.ofNullable(files.get(path));
    }

    public Optional<String> text(String path) {
        return file(path).map(FileFact::text);
    }

    /** The watched files under a folder, in name order. */
    public List<String> filesUnder(String folder) {
        return files.keySet().stream()
                .filter(path -> path.startsWith(folder + "/"))
                .sorted()
                .toList();
    }

    public UnitFact unit(String name) {
        return units.getOrDefault(name, UnitFact.MISSING);
    }

    public Optional<ProgramFact> program(String name) {
        return Optional.ofNullable(programs.get(name));
    }

    public Optional<ProcessFact> staticPod(String name) {
        return Optional.ofNullable(staticPods.get(name));
    }

    public List<String> lines(String key) {
        return readings.getOrDefault(key, List.of());
    }

    public Optional<String> reading(String key) {
        return lines(key).stream().findFirst();
    }

    /** Those of the files that were written after a process started, which it therefore has not read. */
    public List<String> writtenSince(ProcessFact process, Collection<String> paths) {
        return paths.stream()
                .filter(path -> file(path)
                        .map(FileFact::modified)
                        // No restart could catch up with a file that is dated in the future.
                        .filter(time -> time.isAfter(process.started()) && !time.isAfter(system.now()))
                        .isPresent())
                .toList();
    }
}
