package miner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The miner's commands. */
public final class Main {
    private static final String USAGE = """
        usage: bench/miner/run COMMAND
          mine SECONDS [LIBRARY...]   look for bugs, for at most that long in each library; resumes
          slips LIBRARY FILE          try the slips that `go run ./bench/accuracy mutations` has listed
          freeze                      put what was found into bench/manifest.json, for the libraries mined
          project DIR BUG             make a Maven project of a bug of the manifest
          put-back DIR LIBRARY OLDER FILE METHOD TEST_CLASS...
                                      the same for any method, named as pkg.Class#name(Type,Type)
          workspaces quick|maven DIR BUG|PLAN.json...
                                      make a project of each under DIR, for bench/accuracy""";

    private Main() {}

    /** Runs a command. */
    public static void main(String[] arguments) {
        List<String> args = List.of(arguments);
        String command = args.isEmpty() ? "" : args.get(0);
        try {
            if (command.equals("mine") && args.size() >= 2 && args.get(1).matches("\\d{1,9}")) {
                mine(Long.parseLong(args.get(1)), args.subList(2, args.size()));
            } else if (command.equals("slips") && args.size() == 3) {
                Library library = Library.named(args.get(1));
                try (Runner runner = new Runner(library)) {
                    new Miner(library, runner).trySlips(Disk.load(Path.of(args.get(2)), Slip[].class));
                }
            } else if (command.equals("freeze") && args.size() == 1) {
                freeze();
            } else if (command.equals("project") && args.size() == 3) {
                Manifest.Bug bug = Manifest.load().bug(args.get(2));
                new Workspace(Library.named(bug.library())).copy(unused(args.get(1)), bug.plan());
            } else if (command.equals("put-back") && args.size() >= 7) {
                List<Workspace.Edit> edits = List.of(new Workspace.Edit(args.get(3), args.get(4), args.get(5), null));
                new Workspace(Library.named(args.get(2)))
                    .copy(unused(args.get(1)), new Workspace.Plan("", args.get(2), args.subList(6, args.size()), edits, false));
            } else if (command.equals("workspaces") && args.size() >= 3 && args.get(1).matches("quick|maven")) {
                workspaces(args.get(1).equals("quick"), args.get(2), plans(args.subList(3, args.size())));
            } else {
                System.err.println(USAGE);
                System.exit(2);
            }
        } catch (IOException e) {
            System.err.println("miner: " + (e.getClass() == IOException.class ? e.getMessage() : e));
            System.exit(1);
        }
    }

    /** Goes on past a library that cannot be fetched or built, and fails at the end. */
    private static void mine(long seconds, List<String> names) throws IOException {
        List<String> failed = new ArrayList<>();
        for (String name : names.isEmpty() ? Library.all().stream().map(Library::name).toList() : names) {
            Library library = Library.named(name);
            try (Runner runner = new Runner(library)) {
                new Miner(library, runner).mine(seconds);
            } catch (IOException e) {
                System.err.println(name + ": " + e.getMessage());
                failed.add(name);
            }
        }
        if (!failed.isEmpty()) {
            throw new IOException("could not mine " + String.join(", ", failed));
        }
    }

    private static void freeze() throws IOException {
        Manifest manifest = Manifest.load();
        for (Library library : Library.all()) {
            Miner.Progress progress = Miner.Progress.of(library);
            if (!progress.slips().isEmpty()) {
                manifest.slips().removeIf(slip -> slip.library().equals(library.name()));
                manifest.slips().addAll(progress.slips());
            }
            if (progress.bugs().isEmpty()) {
                continue;
            }
            manifest.bugs().removeIf(bug -> bug.library().equals(library.name()));
            manifest.harmless().removeIf(harmless -> harmless.library().equals(library.name()));
            manifest.bugs().addAll(progress.bugs());
            progress.harmless().forEach((older, keys) -> manifest.harmless().add(new Manifest.Harmless(library.name(), older, keys)));
        }
        manifest.save();
    }

    private static List<Workspace.Plan> plans(List<String> names) throws IOException {
        Manifest manifest = Manifest.load();
        List<Workspace.Plan> plans = new ArrayList<>();
        for (String name : names) {
            plans.add(name.endsWith(".json") ? Disk.load(Path.of(name), Workspace.Plan.class) : manifest.bug(name).plan());
        }
        return plans;
    }

    private static void workspaces(boolean quick, String parent, List<Workspace.Plan> plans) throws IOException {
        Map<String, Workspace> libraries = new HashMap<>();
        for (Workspace.Plan plan : plans) {
            if (!libraries.containsKey(plan.library())) {
                libraries.put(plan.library(), new Workspace(Library.named(plan.library())));
            }
            Path dir = unused(parent + "/" + plan.id());
            Report.link(Library.named(plan.library()), dir, plan.testClasses());
            if (quick) {
                libraries.get(plan.library()).link(dir, plan);
            } else {
                libraries.get(plan.library()).copy(dir, plan);
            }
            Report.renew(dir);
        }
    }

    private static Path unused(String name) throws IOException {
        Path dir = Path.of(name).toAbsolutePath();
        if (Files.exists(dir)) {
            throw new IOException(dir + " exists already: name a new folder");
        }
        return dir;
    }
}
