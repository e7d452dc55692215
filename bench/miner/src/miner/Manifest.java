package miner;

import com.google.gson.annotations.SerializedName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The form of manifest.json. */
record Manifest(int version, List<Bug> bugs, List<Harmless> harmless) {
    static final int VERSION = 1;
    private static final Path FILE = Disk.BENCH.resolve("manifest.json");

    /** Line and endLine bound the method once it is put back; methodsRun counts production methods. */
    record Bug(String id, String library, String release, String older, String file,
            @SerializedName("class") String owner, String method, List<String> parameters, int line, int endLine,
            List<String> testClasses, List<String> failingTests, int methodsRun) {
        String key() {
            return owner + "#" + method + "(" + String.join(",", parameters) + ")";
        }

        Workspace.Plan plan() {
            return new Workspace.Plan(id, library, testClasses, List.of(new Workspace.Edit(older, file, key())), false);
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
        return bugs.stream().filter(b -> b.id().equals(id)).findFirst()
            .orElseThrow(() -> new IOException(FILE + " has no bug " + id));
    }
}
