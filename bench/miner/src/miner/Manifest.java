package miner;

import com.google.gson.annotations.SerializedName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The form of manifest.json. Aside names the libraries that no weight is fitted on. */
record Manifest(int version, List<String> aside, List<Bug> bugs, List<Bug> slips, List<Harmless> harmless) {
    private static final Path FILE = Disk.BENCH.resolve("manifest.json");

    /** It has older or slip. Line and endLine bound the faulty method; methodsRun counts production methods. */
    record Bug(String id, String library, String release, String older, String file,
            @SerializedName("class") String owner, String method, List<String> parameters, int line, int endLine,
            List<String> testClasses, List<String> failingTests, int methodsRun, Slip slip) {
        String key() {
            return owner + "#" + method + "(" + String.join(",", parameters) + ")";
        }

        Workspace.Plan plan() {
            return new Workspace.Plan(id, library, testClasses, List.of(new Workspace.Edit(older, file, key(), slip)), false);
        }
    }

    /** Methods whose older form compiles to other bytecode, and failed none of the tests tried. */
    record Harmless(String library, String older, List<String> methods) {}

    static Manifest load() throws IOException {
        return Disk.load(FILE, Manifest.class);
    }

    void save() throws IOException {
        Disk.save(FILE, this);
    }

    Bug bug(String id) throws IOException {
        return Stream.concat(bugs.stream(), slips.stream()).filter(b -> b.id().equals(id)).findFirst()
            .orElseThrow(() -> new IOException(FILE + " has no bug " + id));
    }
}
