package miner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import miner.Outcome.Status;

/** Finds the bugs of one library. Nothing here looks at how a ranking does on them. */
final class Miner {
    private static final int SLIPS = 30;
    private static final int PER_FILE_AND_PAIR = 3;
    private static final int SCREENING_TESTS = 24;
    private static final long QUICK_TEST_MILLIS = 150;
    private static final long CONFIRMING_MILLIS = 2500;
    /** Nobody mends a parser's generated source: the fault is in its grammar. */
    private static final Pattern GENERATED = Pattern.compile("^// (\\$ANTLR|Generated from)|jj_consume_token|jjMove");

    /** What is kept between runs. Tried holds a verdict for each older form of a method. */
    record Progress(List<Manifest.Bug> bugs, List<Manifest.Bug> slips, Map<String, List<String>> harmless, Map<String, String> tried,
            Set<String> finished) {
        Progress {
            slips = slips == null ? new ArrayList<>() : slips;
        }

        static Progress of(Library library) throws IOException {
            Path file = library.dir().resolve("mined.json");
            return Files.exists(file) ? Disk.load(file, Progress.class)
                : new Progress(new ArrayList<>(), null, new LinkedHashMap<>(), new LinkedHashMap<>(), new TreeSet<>());
        }
    }

    /** A method's older form, or a slip in it. */
    private record Change(Source now, Source old, Slip slip, String key, int file, int method) {
        String form() {
            return key + "@" + Integer.toHexString(old.find(key).shape().hashCode());
        }

        Source buggy() throws IOException {
            return slip != null ? slip.put(now) : now.putBack(key, old);
        }
    }

    private record Test(String testClass, String name, Outcome.Test baseline) {}

    private final Library library;
    private final Runner runner;
    private final Progress progress;
    private final Path probed;
    private final Path patch;
    private final List<Source> sources = new ArrayList<>();
    private Javac javac;
    private Baseline baseline;

    Miner(Library library, Runner runner) throws IOException {
        this.library = library;
        this.runner = runner;
        progress = Progress.of(library);
        probed = library.dir().resolve("probed");
        patch = library.dir().resolve("patch");
    }

    /** Mines until the quota is met, the releases run out, or this many seconds of trying have passed. */
    void mine(long seconds) throws IOException {
        if (progress.bugs().size() >= library.quota() || progress.finished().containsAll(library.older())) {
            return;
        }
        prepare();
        long deadline = System.currentTimeMillis() + seconds * 1000;
        for (String older : library.older()) {
            if (!progress.finished().contains(older) && !minePair(older, deadline)) {
                return;
            }
        }
    }

    /** Keeps the first slips that a test notices, one for a method. */
    void trySlips(Slip[] slips) throws IOException {
        prepare();
        progress.slips().clear();
        for (int i = 0; i < slips.length && progress.slips().size() < SLIPS; i++) {
            Slip slip = slips[i];
            Source now = sources.stream().filter(s -> slip.file().equals("src/main/java/" + s.path)).findFirst().orElseThrow();
            Source.Method method = slip.method(now);
            if (method == null || progress.slips().stream().anyMatch(b -> b.key().equals(method.key()))) {
                continue;
            }
            int file = sources.indexOf(now);
            Change change = new Change(now, null, slip, method.key(), file, file * Source.METHODS_PER_FILE + now.methods.indexOf(method));
            List<Test> tests = new ArrayList<>();
            baseline.classes().forEach((testClass, outcome) -> outcome.tests.forEach((name, test) -> tests.add(new Test(testClass, name, test))));
            tests.removeIf(t -> t.baseline().cpuMillis > QUICK_TEST_MILLIS || !t.baseline().methods.contains(change.method()));
            attempt(null, change, tests);
        }
        Disk.save(library.dir().resolve("mined.json"), progress);
    }

    private void prepare() throws IOException {
        Release.prepare(library);
        log("prepared");
        for (Map.Entry<String, String> entry : Release.read(library.project().resolve("src/main/java")).entrySet()) {
            sources.add(new Source(entry.getKey(), entry.getValue()));
        }
        javac = new Javac(Release.classPath(library, Disk.MINER), "-g:source");
        if (!Files.exists(probed.resolve("done"))) {
            Map<String, String> texts = new TreeMap<>();
            for (int i = 0; i < sources.size(); i++) {
                texts.put(sources.get(i).path, sources.get(i).probed(i));
            }
            // A file that needs an optional library stays as released, with no probes.
            Disk.link(library.project().resolve("target/classes"), probed);
            Disk.save(library.dir().resolve("unprobed.json"), javac.compileMost(texts, probed));
            Disk.write(probed.resolve("done"), "");
        }
        baseline = Baseline.of(library, runner, probed);
        log(baseline.classes().size() + " usable test classes");
    }

    private boolean minePair(String older, long deadline) throws IOException {
        List<Change> changes = changes(older);
        Map<Test, Status> broken = brokenBy(older, changes);
        log(older + ": " + changes.size() + " changed methods, " + broken.size() + " tests do not pass");
        for (Change change : changes) {
            if (progress.bugs().size() >= library.quota() || System.currentTimeMillis() > deadline) {
                return false;
            }
            String file = "src/main/java/" + change.now().path;
            List<Test> tests = broken.keySet().stream().filter(t -> t.baseline().methods.contains(change.method()))
                .sorted(Comparator.comparing((Test t) -> broken.get(t) != Status.FAILED).thenComparing(t -> t.baseline().methods.size()))
                .limit(SCREENING_TESTS).toList();
            if (tests.isEmpty() || progress.bugs().stream().filter(b -> b.older().equals(older) && b.file().equals(file)).count() >= PER_FILE_AND_PAIR) {
                continue;
            }
            String verdict = attempt(older, change, tests);
            progress.tried().put(change.form(), verdict);
            if (verdict.equals("harmless")) {
                progress.harmless().computeIfAbsent(older, k -> new ArrayList<>()).add(change.key());
            }
            Disk.save(library.dir().resolve("mined.json"), progress);
        }
        progress.finished().add(older);
        Disk.save(library.dir().resolve("mined.json"), progress);
        return true;
    }

    /** Returns the changed methods not yet tried, ordered by a hash so that no package is favoured. */
    private List<Change> changes(String older) throws IOException {
        Map<String, String> texts = Release.read(Release.older(library, older));
        List<Change> changes = new ArrayList<>();
        for (int file = 0; file < sources.size(); file++) {
            Source now = sources.get(file);
            if (texts.getOrDefault(now.path, now.text).equals(now.text) || GENERATED.matcher(now.text).find()) {
                continue;
            }
            Source old = new Source(now.path, texts.get(now.path));
            Map<String, String> shapes = new HashMap<>();
            old.methods.forEach(m -> shapes.put(m.key(), m.shape()));
            for (int i = 0; i < now.methods.size(); i++) {
                String key = now.methods.get(i).key();
                String shape = now.methods.get(i).shape();
                if (!shapes.getOrDefault(key, shape).equals(shape) && now.find(key) != null && old.find(key) != null) {
                    changes.add(new Change(now, old, null, key, file, file * Source.METHODS_PER_FILE + i));
                }
            }
        }
        changes.removeIf(c -> progress.tried().containsKey(c.form()) || progress.bugs().stream().anyMatch(b -> b.key().equals(c.key())));
        changes.sort(Comparator.comparing(c -> c.key().hashCode()));
        return changes;
    }

    /** Runs the quick tests that reach a change on the older release, and returns those that do not pass. */
    private Map<Test, Status> brokenBy(String older, List<Change> changes) throws IOException {
        Map<Test, Status> broken = new LinkedHashMap<>();
        runner.load(library.jar(older, ""));
        for (Map.Entry<String, Outcome> entry : baseline.classes().entrySet()) {
            Map<String, Outcome.Test> tests = new TreeMap<>(entry.getValue().tests);
            tests.values().removeIf(t -> t.cpuMillis > QUICK_TEST_MILLIS || changes.stream().noneMatch(c -> t.methods.contains(c.method())));
            if (tests.isEmpty()) {
                continue;
            }
            Outcome outcome = runner.run(entry.getKey(), new TreeSet<>(tests.keySet()));
            if (Runner.SLOW.equals(outcome.trouble)) {
                continue;
            }
            tests.forEach((name, test) -> {
                Status status = outcome.tests.containsKey(name) ? outcome.tests.get(name).status : Status.LINKAGE;
                if (status != Status.PASSED) {
                    broken.put(new Test(entry.getKey(), name, test), status);
                }
            });
        }
        return broken;
    }

    private String attempt(String older, Change change, List<Test> tests) throws IOException {
        Source buggy = change.buggy();
        Javac.Output output = javac.compile(Map.of(buggy.path, buggy.probed(change.file())));
        if (!output.errors().isEmpty()) {
            return "does not compile";
        }
        if (isUnchanged(output)) {
            return "same bytecode";
        }
        Disk.delete(patch);
        output.writeTo(patch);
        Map<String, Set<String>> byClass = new LinkedHashMap<>();
        tests.forEach(t -> byClass.computeIfAbsent(t.testClass(), k -> new TreeSet<>()).add(t.name()));
        runner.load(patch, probed);
        for (Map.Entry<String, Set<String>> entry : byClass.entrySet()) {
            Outcome outcome = runner.run(entry.getKey(), entry.getValue());
            if (outcome.trouble != null || !outcome.with(Status.LINKAGE).isEmpty()) {
                return "breaks a whole class";
            }
            if (!outcome.with(Status.FAILED).isEmpty()) {
                return confirm(older, change, buggy, entry.getKey());
            }
        }
        return "harmless";
    }

    private boolean isUnchanged(Javac.Output output) throws IOException {
        for (Map.Entry<String, byte[]> entry : output.classes().entrySet()) {
            Path file = probed.resolve(entry.getKey());
            if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), entry.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** Looks for more failing classes, then wants the same failures again, and none without the change. */
    private String confirm(String older, Change change, Source buggy, String first) throws IOException {
        List<String> classes = new ArrayList<>(List.of(first));
        long millis = 0;
        for (Map.Entry<String, Outcome> entry : baseline.classes().entrySet()) {
            Outcome before = entry.getValue();
            if (!entry.getKey().equals(first) && millis + before.cpuMillis <= CONFIRMING_MILLIS
                    && before.tests.values().stream().anyMatch(t -> t.methods.contains(change.method()))) {
                millis += before.cpuMillis;
                classes.add(entry.getKey());
            }
        }
        Failures once = failures(classes, patch, probed);
        if (once == null || once.tests().isEmpty()) {
            return "not repeatable";
        }
        List<String> failed = List.copyOf(once.classes());
        Failures twice = failures(failed, patch, probed);
        Failures fixed = failures(failed, probed);
        if (twice == null || !twice.tests().equals(once.tests()) || fixed == null || !fixed.tests().isEmpty()) {
            return "not repeatable";
        }
        Source.Method method = buggy.find(change.key());
        List<Manifest.Bug> found = change.slip() == null ? progress.bugs() : progress.slips();
        String id = "%s%s-%02d".formatted(library.name(), change.slip() == null ? "" : "-slip", found.size() + 1);
        found.add(new Manifest.Bug(id, library.name(), library.version(), older, "src/main/java/" + buggy.path,
            method.owner(), method.name(), method.parameters(), method.line(), method.endLine(),
            failed, List.copyOf(twice.tests()), twice.methods().size(), change.slip()));
        log(id + " " + change.key() + ": " + twice.tests().size() + " tests fail and run " + twice.methods().size() + " methods");
        return "bug";
    }

    private record Failures(Set<String> classes, Set<String> tests, Set<Integer> methods) {}

    /** Runs whole classes in a fresh loader. Gives null if one is in trouble or does not link. */
    private Failures failures(List<String> classes, Path... classPath) throws IOException {
        Failures failures = new Failures(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
        runner.load(classPath);
        for (String testClass : classes) {
            Outcome outcome = runner.run(testClass, null);
            if (outcome.trouble != null || !outcome.with(Status.LINKAGE).isEmpty()) {
                return null;
            }
            for (String name : outcome.with(Status.FAILED)) {
                failures.classes().add(testClass);
                failures.tests().add(name);
                failures.methods().addAll(outcome.tests.get(name).failing);
            }
        }
        return failures;
    }

    private void log(String message) {
        System.err.printf("%tT %s: %s%n", System.currentTimeMillis(), library.name(), message);
    }
}
