package miner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lays a library out as a compiled Maven project, once. */
final class Release {
    private Release() {}

    static void prepare(Library library) throws IOException {
        Fetch.jars(library);
        Path done = library.dir().resolve("dropped-tests.json");
        if (Files.exists(done)) {
            return;
        }
        Path project = library.project();
        Disk.delete(project);
        Disk.unzip(library.jar(library.version(), "sources"), name -> isSource(name) ? project.resolve("src/main/java") : null);
        Disk.unzip(library.jar(library.version(), ""), name -> name.startsWith("META-INF/") || name.equals("module-info.class")
            ? null : project.resolve(name.endsWith(".class") ? "target/classes" : "src/main/resources"));
        if (library.debian() == null) {
            Disk.unzip(library.jar(library.version(), "test-sources"),
                name -> project.resolve(isSource(name) ? "src/test/java" : "src/test/resources"));
        } else {
            Disk.link(Fetch.debian(library).resolve("src/test"), project.resolve("src/test"));
        }
        for (String name : Disk.list(project.resolve("src"))) {
            if (name.endsWith(".java")) {
                Disk.write(project.resolve("src/" + name), Disk.text(project.resolve("src/" + name)));
            }
        }
        // Maven compiles a source again if it is newer than its class.
        Disk.unzip(library.jar(library.version(), ""), name -> Files.exists(project.resolve("target/classes/" + name))
            ? project.resolve("target/classes") : null);
        Disk.link(project.resolve("src/main/resources"), project.resolve("target/classes"));
        Disk.link(project.resolve("src/test/resources"), project.resolve("target/test-classes"));
        Disk.save(done, compileTests(library));
    }

    /** Returns the folder of an older release's sources. */
    static Path older(Library library, String version) throws IOException {
        Path dir = library.dir().resolve("older/" + version);
        if (!Files.exists(dir.resolve("done"))) {
            Disk.unzip(library.jar(version, "sources"), name -> isSource(name) ? dir : null);
            Disk.write(dir.resolve("done"), "");
        }
        return dir;
    }

    /** Returns what production code compiles against: its own classes and its dependencies. */
    static List<Path> classPath(Library library, Path... more) {
        List<Path> path = new ArrayList<>(List.of(library.project().resolve("target/classes")));
        path.addAll(library.dependencyJars());
        path.addAll(List.of(more));
        return path;
    }

    static Map<String, String> read(Path dir) throws IOException {
        Map<String, String> sources = new TreeMap<>();
        for (String name : Disk.list(dir)) {
            if (isSource(name)) {
                sources.put(name, Disk.text(dir.resolve(name)));
            }
        }
        return sources;
    }

    /** Deletes the tests that need a library that we do not fetch, and returns why for each. */
    private static Map<String, String> compileTests(Library library) throws IOException {
        Path dir = library.project().resolve("src/test/java");
        Map<String, String> dropped = new Javac(classPath(library, Disk.JUNIT), "-g")
            .compileMost(read(dir), library.project().resolve("target/test-classes"));
        for (String name : dropped.keySet()) {
            Files.deleteIfExists(dir.resolve(name));
        }
        return dropped;
    }

    private static boolean isSource(String name) {
        return name.endsWith(".java") && !name.endsWith("-info.java") && !name.startsWith("META-INF/");
    }
}
