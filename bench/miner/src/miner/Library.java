package miner;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * An entry of libraries.json: a release, and the older ones to take methods from, nearest first.
 * Tests come from the folder module of that suite's Debian source package, or else from Maven.
 * Timed tests assert on the clock, and so fail on a busy machine. Quota is the most bugs to take.
 */
record Library(String artifact, String debian, String suite, String module, List<String> older,
        List<String> dependencies, List<String> timed, int quota) {
    Library {
        quota = quota == 0 ? 20 : quota;
    }

    static List<Library> all() throws IOException {
        return List.of(Disk.load(Disk.BENCH.resolve("libraries.json"), Library[].class));
    }

    static Library named(String name) throws IOException {
        return all().stream().filter(l -> l.name().equals(name)).findFirst()
            .orElseThrow(() -> new IOException("libraries.json has no library " + name));
    }

    String group() {
        return artifact.split(":")[0];
    }

    String name() {
        return artifact.split(":")[1];
    }

    String version() {
        return artifact.split(":")[2];
    }

    Path dir() {
        return Disk.WORK.resolve("libraries/" + name() + "-" + version());
    }

    /** The release with its tests, laid out and compiled as a Maven project. */
    Path project() {
        return dir().resolve("project");
    }

    Path jar(String version, String classifier) {
        return dir().resolve("jars/" + name() + "-" + version + (classifier.isEmpty() ? "" : "-" + classifier) + ".jar");
    }

    List<Path> dependencyJars() {
        return dependencies.stream().map(d -> d.split(":"))
            .map(d -> dir().resolve("jars/" + d[1] + "-" + d[2] + ".jar")).toList();
    }
}
