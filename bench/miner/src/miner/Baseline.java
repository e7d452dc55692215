package miner;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The test classes of a release that are quick, green and offline, with what each test runs. */
record Baseline(TreeMap<String, Outcome> classes) implements Serializable {
    private static final Pattern TEST_NAME = Pattern.compile("(.*/)?(Test\\w*|\\w*(Test|Tests|TestCase))\\.java");
    private static final Pattern SLOW_NAME = Pattern.compile("TestAll|Perf|Bench|Concurren|Thread|Stress|Fuzz");
    /** Tests that wait or use the network do not fail repeatably. */
    private static final Pattern UNSTEADY = Pattern.compile("\\bsleep\\w*\\(|Socket\\(|openConnection\\(");
    private static final long CLASS_LIMIT_MILLIS = 2500;

    static Baseline of(Library library, Runner runner, Path probed) throws IOException {
        Path file = library.dir().resolve("baseline.ser");
        if (Files.exists(file)) {
            try (ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
                return (Baseline) in.readObject();
            } catch (ClassNotFoundException | InvalidClassException e) {
                throw new IOException(file + " is from another miner: delete it", e);
            }
        }
        runner.load(probed);
        Baseline baseline = new Baseline(usable(library, runner));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(baseline);
        }
        Disk.write(file, bytes.toByteArray());
        return baseline;
    }

    /** Runs each test class on what the runner has loaded, and returns those that are of use. */
    static TreeMap<String, Outcome> usable(Library library, Runner runner) throws IOException {
        TreeMap<String, Outcome> classes = new TreeMap<>();
        Map<String, String> skipped = new TreeMap<>();
        for (Map.Entry<String, String> source : Release.read(library.project().resolve("src/test/java")).entrySet()) {
            if (!TEST_NAME.matcher(source.getKey()).matches()) {
                continue;
            }
            String name = source.getKey().replace(".java", "").replace('/', '.');
            if (SLOW_NAME.matcher(name).find() || UNSTEADY.matcher(source.getValue()).find()) {
                skipped.put(name, "waits, uses the network or measures speed");
                continue;
            }
            Outcome outcome = runner.run(name, null);
            String reason = unfit(outcome);
            if (reason == null) {
                classes.put(name, outcome);
            } else {
                skipped.put(name, reason);
            }
        }
        Disk.save(library.dir().resolve("skipped-tests.json"), skipped);
        return classes;
    }

    private static String unfit(Outcome outcome) {
        if (outcome.trouble != null) {
            return outcome.trouble;
        }
        if (outcome.tests.isEmpty()) {
            return "has no test";
        }
        if (outcome.with(Outcome.Status.PASSED).size() < outcome.tests.size()) {
            return "fails on its own release";
        }
        return outcome.cpuMillis > CLASS_LIMIT_MILLIS ? "slow" : null;
    }
}
