package miner;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Makes compiled Maven projects of one library, with methods put back to older forms. */
final class Workspace {
    /** A method to put back, or to put a slip in. With no file, it is looked for in that of its outermost class. */
    record Edit(String older, String file, String key, Slip slip) {}

    /** A project to make. With commit, it is a git repository whose HEAD lacks the edits. */
    record Plan(String id, String library, List<String> testClasses, List<Edit> edits, boolean commit) {}

    private record Placed(String file, String method, int line, int endLine) {}

    private static final String MAIN = "src/main/java/";

    private final Library library;
    private final Javac javac;

    Workspace(Library library) throws IOException {
        this.library = library;
        Release.prepare(library);
        javac = new Javac(Release.classPath(library), "-g");
    }

    /** Makes a project that shares no file, and so may be edited and built. */
    void copy(Path dir, Plan plan) throws IOException {
        for (String name : Disk.list(library.project())) {
            Files.createDirectories(dir.resolve(name).getParent());
            Files.copy(library.project().resolve(name), dir.resolve(name), StandardCopyOption.COPY_ATTRIBUTES);
        }
        putBack(dir, plan);
    }

    /** Makes a project of links, only to be read and run. Its java.args runs its test classes with no build tool. */
    void link(Path dir, Plan plan) throws IOException {
        Path project = library.project();
        for (String folder : List.of("src", "target/classes", "target/test-classes")) {
            Disk.link(project.resolve(folder), dir.resolve(folder));
        }
        putBack(dir, plan);

        List<Path> classPath = new ArrayList<>(List.of(dir.resolve("target/test-classes"), dir.resolve("target/classes")));
        classPath.addAll(library.dependencyJars());
        classPath.add(Disk.JUNIT);
        List<String> args = new ArrayList<>(Pom.TEST_FLAGS);
        args.addAll(List.of("-cp", classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
            "org.junit.platform.console.ConsoleLauncher", "execute", "--disable-banner", "--details=none",
            "--include-classname=.*", "--reports-dir=target/surefire-reports"));
        plan.testClasses().forEach(c -> args.add("--select-class=" + c));
        if (library.timed() != null) {
            library.timed().forEach(test -> args.add("--exclude-methodname=" + test));
        }
        Disk.write(dir.resolve("java.args"), args.stream().map(a -> '"' + a + "\"\n").collect(Collectors.joining()));
    }

    /** Makes the edits, and writes where each now lies to edits.json. */
    private void putBack(Path dir, Plan plan) throws IOException {
        Disk.write(dir.resolve("pom.xml"), Pom.project(library, plan.testClasses()));
        if (plan.commit()) {
            Disk.write(dir.resolve(".gitignore"), "/target/\n/src/*/resources/\n/java.args\n/edits.json\n");
            Disk.run(dir, "git", "init", "--quiet", "--template=");
            Disk.run(dir, "git", "-c", "core.compression=0", "-c", "core.autocrlf=false", "add", ".");
            Disk.run(dir, "git", "-c", "user.name=bench", "-c", "user.email=", "-c", "commit.gpgSign=false", "-c", "gc.auto=0",
                "commit", "--quiet", "--message", library.artifact());
        }
        if (plan.edits().isEmpty()) {
            return;
        }
        Map<String, Source> edited = new TreeMap<>();
        for (Edit edit : plan.edits()) {
            String path = path(edit);
            Source now = edited.containsKey(path) ? edited.get(path) : new Source(path, Disk.text(dir.resolve(MAIN + path)));
            edited.put(path, edit.slip() != null ? edit.slip().put(now)
                : now.putBack(edit.key(), new Source(path, Disk.text(Release.older(library, edit.older()).resolve(path)))));
        }
        Javac.Output output = javac.compile(edited.values().stream().collect(Collectors.toMap(s -> s.path, s -> s.text)));
        if (!output.errors().isEmpty()) {
            throw new IOException(dir + " does not compile: " + output.errors());
        }
        for (Source source : edited.values()) {
            Disk.write(dir.resolve(MAIN + source.path), source.text);
        }
        output.writeTo(dir.resolve("target/classes"));
        Disk.save(dir.resolve("edits.json"), plan.edits().stream().map(edit -> {
            Source.Method m = edited.get(path(edit)).find(edit.key());
            return new Placed(MAIN + path(edit), m.name(), m.line(), m.endLine());
        }).toList());
    }

    private static String path(Edit edit) {
        return edit.file() != null ? edit.file().substring(MAIN.length())
            : edit.key().replaceFirst("(\\.(?:[A-Z]\\w*|\\$[\\w$]*)).*", "$1").replace('.', '/') + ".java";
    }
}
