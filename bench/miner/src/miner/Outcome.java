package miner;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What came of running one test class. */
final class Outcome implements Serializable {
    private static final long serialVersionUID = 2;

    /** From best to worst. */
    enum Status { PASSED, LINKAGE, FAILED }

    /** A test method, over all its invocations. */
    static final class Test implements Serializable {
        private static final long serialVersionUID = 1;
        Status status = Status.PASSED;
        long cpuMillis;
        final TreeSet<Integer> methods = new TreeSet<>();
        /** The methods that its failed invocations ran. */
        final TreeSet<Integer> failing = new TreeSet<>();
    }

    /** One run of a test, as a report names it. */
    record Invocation(String testClass, String name, long cpuMillis) implements Serializable {}

    final TreeMap<String, Test> tests = new TreeMap<>();
    final ArrayList<Invocation> invocations = new ArrayList<>();
    /** Why the class as a whole is of no use, or null. */
    String trouble;
    long cpuMillis;

    Set<String> with(Status status) {
        Set<String> names = new TreeSet<>(tests.keySet());
        names.removeIf(name -> tests.get(name).status != status);
        return names;
    }
}
