package miner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Downloads through the machine's own Maven and apt settings. */
final class Fetch {
    private Fetch() {}

    /** Gets every jar of a library that is still missing, in one run of Maven. */
    static void jars(Library library) throws IOException {
        List<String> wanted = new ArrayList<>(library.dependencies());
        for (String version : Stream.concat(Stream.of(library.version()), library.older().stream()).toList()) {
            String release = library.group() + ":" + library.name() + ":" + version;
            wanted.addAll(List.of(release, release + ":sources"));
        }
        if (library.debian() == null) {
            wanted.add(library.artifact() + ":test-sources");
        }
        Path dir = library.dir().resolve("jars");
        wanted.removeIf(w -> Files.exists(dir.resolve(w.substring(w.indexOf(':') + 1).replace(':', '-') + ".jar")));
        if (!wanted.isEmpty()) {
            Disk.write(dir.resolve("pom.xml"), Pom.copying(wanted));
            Disk.run(dir, "mvn", "--batch-mode", "--quiet", "dependency:copy");
        }
    }

    /** Unpacks the upstream tarball of a Debian source package, and returns its folder. */
    static Path debian(Library library) throws IOException {
        Path dir = library.dir().resolve("debian");
        Disk.delete(dir);
        Disk.run(dir, aptGet(library.suite(), "source", "--tar-only", "--only-source", library.debian()));
        String version = library.version();
        String tarball = Disk.list(dir).stream().filter(n -> n.contains(version) && n.matches(".*\\.orig\\.tar\\.\\w+"))
            .findFirst().orElseThrow(() -> new IOException("Debian " + library.suite() + " no longer has " + library.debian() + " " + version));
        Path source = dir.resolve("source");
        Disk.run(source, "tar", "--strip-components=1", "--no-same-owner", "-xf", "../" + tarball);
        return library.module() == null ? source : source.resolve(library.module());
    }

    /** Gives apt its own lists of a suite's sources, so that the system's stay as they are. */
    private static String[] aptGet(String suite, String... arguments) throws IOException {
        Path dir = Disk.WORK.resolve("apt/" + suite);
        List<String> command = new ArrayList<>(List.of("apt-get", "-q",
            "-o", "Dir::Etc::SourceList=" + dir.resolve("sources.list"), "-o", "Dir::Etc::SourceParts=-",
            "-o", "Dir::State::Lists=" + dir.resolve("lists"), "-o", "Dir::Cache=" + dir));
        if (!Files.exists(dir.resolve("updated"))) {
            String mirror = Disk.run(dir, "apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)")
                .lines().filter(uri -> uri.endsWith("/debian/")).findFirst()
                .orElseThrow(() -> new IOException("apt knows no Debian mirror: run this on Debian"));
            Disk.write(dir.resolve("sources.list"),
                "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] " + mirror + " " + suite + " main\n");
            Files.createDirectories(dir.resolve("lists/partial"));
            Disk.run(dir, Stream.concat(command.stream(), Stream.of("update")).toArray(String[]::new));
            Disk.write(dir.resolve("updated"), "");
        }
        command.addAll(List.of(arguments));
        return command.toArray(String[]::new);
    }
}
