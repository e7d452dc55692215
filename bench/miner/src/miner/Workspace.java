package miner;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Makes compiled Maven projects of one library, each with one method put back. */
final class Workspace {
    private final Library library;
    private final Javac javac;
    private final Map<String, String> tests;
    private final Map<String, Set<String>> words = new TreeMap<>();

    Workspace(Library library) throws IOException {
        this.library = library;
        Release.prepare(library);
        javac = new Javac(Release.classPath(library), "-g");
        tests = Release.read(library.project().resolve("src/test/java"));
    }

    /** Makes a project that shares no file, and so may be edited and built. */
    void copy(Path dir, String older, String file, String key, List<String> testClasses) throws IOException {
        for (String name : Disk.list(library.project())) {
            Files.createDirectories(dir.resolve(name).getParent());
            Files.copy(library.project().resolve(name), dir.resolve(name), StandardCopyOption.COPY_ATTRIBUTES);
        }
        putBack(dir, older, file, key, testClasses);
    }

    /**
     * Makes a project of links, only to be read and run. It holds just the test sources that its test
     * classes need, and java.args, which runs them with no build tool.
     */
    void link(Path dir, Manifest.Bug bug) throws IOException {
        Path project = library.project();
        Disk.link(project.resolve("src/main"), dir.resolve("src/main"));
        Disk.link(project.resolve("target/classes"), dir.resolve("target/classes"));
        for (String name : needed(bug.testClasses())) {
            Path file = dir.resolve("src/test/java/" + name);
            Files.createDirectories(file.getParent());
            Files.createLink(file, project.resolve("src/test/java/" + name));
        }
        for (String name : Disk.children(project.resolve("src/test"))) {
            if (!name.equals("java")) {
                Disk.link(project.resolve("src/test/" + name), dir.resolve("src/test/" + name));
            }
        }
        Disk.link(project.resolve("target/test-classes"), dir.resolve("target/test-classes"));
        putBack(dir, bug.older(), bug.file(), bug.key(), bug.testClasses());

        List<Path> classPath = new ArrayList<>(List.of(dir.resolve("target/test-classes"), dir.resolve("target/classes")));
        classPath.addAll(library.dependencyJars());
        classPath.add(Disk.JUNIT);
        List<String> args = new ArrayList<>(Pom.TEST_FLAGS);
        args.addAll(List.of("-cp", classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
            "org.junit.platform.console.ConsoleLauncher", "execute", "--disable-banner", "--details=none",
            "--include-classname=.*", "--reports-dir=target/surefire-reports"));
        bug.testClasses().forEach(c -> args.add("--select-class=" + c));
        Disk.write(dir.resolve("java.args"), args.stream().map(a -> '"' + a + "\"\n").collect(Collectors.joining()));
    }

    private void putBack(Path dir, String older, String file, String key, List<String> testClasses) throws IOException {
        String path = file.substring("src/main/java/".length());
        Source old = new Source(path, Disk.text(Release.older(library, older).resolve(path)));
        Source buggy = new Source(path, Disk.text(dir.resolve(file))).putBack(key, old);
        Javac.Output output = javac.compile(Map.of(path, buggy.text));
        if (!output.errors().isEmpty()) {
            throw new IOException(key + " of " + older + " does not compile: " + output.errors());
        }
        Disk.write(dir.resolve(file), buggy.text);
        output.writeTo(dir.resolve("target/classes"));
        Disk.write(dir.resolve("pom.xml"), Pom.project(library, testClasses));
    }

    /** Returns the files of these classes, and of all test classes whose names occur in those, and so on. */
    private Set<String> needed(List<String> testClasses) {
        Deque<String> open = new ArrayDeque<>(testClasses.stream().map(c -> c.replace('.', '/') + ".java").toList());
        Set<String> needed = new TreeSet<>(open);
        while (!open.isEmpty()) {
            Set<String> used = words.computeIfAbsent(open.pop(), name -> Set.copyOf(List.of(tests.get(name).split("\\W+"))));
            for (String name : tests.keySet()) {
                if (used.contains(name.substring(name.lastIndexOf('/') + 1, name.lastIndexOf('.'))) && needed.add(name)) {
                    open.push(name);
                }
            }
        }
        return needed;
    }
}
