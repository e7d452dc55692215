package miner;

import java.util.ArrayList;
import java.util.List;

/** Notes which methods run. The miner compiles a call to it into each method of a library. */
public final class Probe {
    private static final boolean[] SEEN = new boolean[1 << 22];
    private static List<Integer> hits = new ArrayList<>();

    private Probe() {}

    /** Notes that a method ran. */
    public static void hit(int method) {
        if (!SEEN[method]) {
            add(method);
        }
    }

    private static synchronized void add(int method) {
        SEEN[method] = true;
        hits.add(method);
    }

    /** Returns the methods that ran since the last call. */
    static synchronized List<Integer> drain() {
        List<Integer> out = hits;
        hits = new ArrayList<>();
        out.forEach(method -> SEEN[method] = false);
        return out;
    }
}
