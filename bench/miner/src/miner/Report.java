package miner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The reports that a build would have left of a release's usable test classes. */
final class Report {
    private Report() {}

    /** Links them into a project, but for those of the classes that it runs itself. */
    static void link(Library library, Path project, List<String> ownClasses) throws IOException {
        Path kept = library.dir().resolve("reports");
        if (!Files.exists(kept.resolve("done"))) {
            try (Runner runner = new Runner(library)) {
                runner.load(library.project().resolve("target/classes"));
                for (Map.Entry<String, Outcome> entry : Baseline.usable(library, runner).entrySet()) {
                    Disk.write(kept.resolve(name(entry.getKey())), xml(entry.getValue()));
                }
            }
            Disk.write(kept.resolve("done"), "");
        }
        Path reports = project.resolve("target/surefire-reports");
        Disk.link(kept, reports);
        Disk.delete(reports.resolve("done"));
        for (String own : ownClasses) {
            Disk.delete(reports.resolve(name(own)));
        }
    }

    /** Dates them after the bug's edit. Else a re-run would replace them, and add failures to the manifest's. */
    static void renew(Path project) throws IOException {
        try (Stream<Path> reports = Files.list(project.resolve("target/surefire-reports"))) {
            for (Path report : reports.toList()) {
                Files.setLastModifiedTime(report, FileTime.from(Instant.now()));
            }
        }
    }

    private static String name(String testClass) {
        return "TEST-" + testClass + ".xml";
    }

    private static String xml(Outcome outcome) {
        // As under -Dtest. The pom includes only the failing classes, so no other run has these.
        StringBuilder xml = new StringBuilder("<testsuite>\n<properties><property name=\"test\" value=\"*\"/></properties>\n");
        for (Outcome.Invocation test : outcome.invocations) {
            xml.append(String.format(Locale.ROOT, "<testcase classname=\"%s\" name=\"%s\" time=\"%.3f\"/>%n",
                escape(test.testClass()), escape(test.name()), test.cpuMillis() / 1000.0));
        }
        return xml.append("</testsuite>\n").toString();
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;").replaceAll("[\\p{Cc}\\p{Cs}]", "?");
    }
}
