package miner;

import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Drives a {@link Worker}, and replaces it when a test class is slow or hangs. */
final class Runner implements AutoCloseable {
    static final String SLOW = "slow, or ended its JVM";
    /** The limit is CPU time, so that a busy machine finds the same bugs. */
    private static final long CPU_LIMIT_MILLIS = 4000;
    private static final int IDLE_LIMIT_SECONDS = 4;

    private final Library library;
    private Process process;
    private ObjectOutputStream requests;
    private ObjectInputStream answers;
    private List<URL> classPath;
    private boolean fresh;

    Runner(Library library) {
        this.library = library;
    }

    /** Makes the next runs use a fresh class loader with these classes and the tests. */
    void load(Path... classes) throws IOException {
        classPath = new ArrayList<>(List.of(library.project().resolve("target/test-classes").toUri().toURL()));
        for (Path path : classes) {
            classPath.add(path.toUri().toURL());
        }
        fresh = true;
    }

    /** Runs these tests of a class, or all for null. */
    Outcome run(String testClass, Set<String> tests) throws IOException {
        if (process == null) {
            start();
        }
        Process worker = process;
        CompletableFuture<Void> done = new CompletableFuture<>();
        new Thread(() -> watch(worker, done)).start();
        try {
            requests.writeObject(new Worker.Request(fresh ? classPath : null, testClass, tests));
            requests.reset();
            requests.flush();
            fresh = false;
            return (Outcome) answers.readObject();
        } catch (IOException | ClassNotFoundException e) {
            close();
            Outcome outcome = new Outcome();
            outcome.trouble = SLOW;
            return outcome;
        } finally {
            done.complete(null);
        }
    }

    private static void watch(Process worker, CompletableFuture<Void> done) {
        long start = cpuMillis(worker);
        long last = start;
        int idle = 0;
        while (true) {
            done.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
            if (done.isDone()) {
                return;
            }
            long now = cpuMillis(worker);
            idle = now - last <= 10 ? idle + 1 : 0;
            last = now;
            if (now - start > CPU_LIMIT_MILLIS || idle >= IDLE_LIMIT_SECONDS) {
                worker.destroyForcibly();
                return;
            }
        }
    }

    private static long cpuMillis(Process worker) {
        return worker.info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
    }

    private void start() throws IOException {
        List<Path> jars = new ArrayList<>(library.dependencyJars());
        jars.addAll(List.of(Disk.JUNIT, Disk.MINER));
        Path temp = Files.createDirectories(library.dir().resolve("tmp"));
        List<String> command = new ArrayList<>(List.of("java", "-Djava.security.manager=allow", "-Xms256m",
            "-XX:ReservedCodeCacheSize=200m", "-Djava.io.tmpdir=" + temp, "-Duser.home=" + temp));
        command.addAll(Pom.TEST_FLAGS);
        command.addAll(List.of("-cp", jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)), "miner.Worker"));
        process = new ProcessBuilder(command).directory(library.project().toFile())
            .redirectError(library.dir().resolve("worker.log").toFile()).start();
        requests = new ObjectOutputStream(process.getOutputStream());
        answers = new ObjectInputStream(process.getInputStream());
        fresh = true;
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly();
            process = null;
        }
    }
}
