package miner;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Files, archives and commands. */
final class Disk {
    static final Path BENCH = Path.of(System.getProperty("bench")).toAbsolutePath().normalize();
    static final Path WORK = Path.of(System.getProperty("work")).toAbsolutePath().normalize();
    static final Path JUNIT = WORK.resolve("tools/junit-platform-console-standalone.jar");
    static final Path MINER = Path.of(System.getProperty("miner")).toAbsolutePath();
    static final Gson JSON = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    private Disk() {}

    /** Returns the files under a folder, relative to it and sorted. */
    static List<String> list(Path dir) throws IOException {
        if (!Files.isDirectory(dir)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(dir)) {
            return all.filter(Files::isRegularFile).map(p -> dir.relativize(p).toString()).sorted().toList();
        }
    }

    /** Reads source text, which old releases wrote in Latin-1. */
    static String text(Path file) throws IOException {
        try {
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        }
    }

    /** Replaces a file in one step, which also leaves other hard links to it as they were. */
    static void write(Path file, byte[] data) throws IOException {
        Files.createDirectories(file.getParent());
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        Files.write(partial, data);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    static void write(Path file, String text) throws IOException {
        write(file, text.getBytes(StandardCharsets.UTF_8));
    }

    static <T> T load(Path file, Class<T> type) throws IOException {
        return JSON.fromJson(Files.readString(file), type);
    }

    static void save(Path file, Object value) throws IOException {
        write(file, JSON.toJson(value) + "\n");
    }

    /** Unpacks each entry into the folder that place gives for its name, or nowhere for null. */
    static void unzip(Path jar, Function<String, Path> place) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                Path dir = entry.isDirectory() ? null : place.apply(entry.getName());
                if (dir == null || !dir.resolve(entry.getName()).normalize().startsWith(dir)) {
                    continue;
                }
                try (InputStream in = zip.getInputStream(entry)) {
                    write(dir.resolve(entry.getName()), in.readAllBytes());
                }
            }
        }
    }

    /** Mirrors a folder with hard links. */
    static void link(Path from, Path to) throws IOException {
        for (String name : list(from)) {
            Files.createDirectories(to.resolve(name).getParent());
            Files.deleteIfExists(to.resolve(name));
            Files.createLink(to.resolve(name), from.resolve(name));
        }
    }

    static void delete(Path dir) throws IOException {
        if (Files.exists(dir)) {
            try (Stream<Path> all = Files.walk(dir)) {
                for (Path path : all.sorted(Collections.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    /** Runs a command in a folder and returns its output. */
    static String run(Path dir, String... command) throws IOException {
        Files.createDirectories(dir);
        ProcessBuilder builder = new ProcessBuilder(command).directory(dir.toFile()).redirectErrorStream(true);
        builder.environment().putIfAbsent("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed in " + dir + ":\n" + output);
        }
        return output;
    }
}
