package java.agentfl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A conditional jump that a trial may invert. */
final class Branch {
  /** Filled before the first transformation. */
  static final List<Target> TARGETS = new ArrayList<>();

  static volatile Branch[] all = {};

  /** Turns of loops in the project's code since the last test ended, and the most that may be taken. */
  static long steps;

  private static long maxSteps = Long.MAX_VALUE;

  /** The name of the jump to invert, and which of its executions, counting from 1; 0 for all. */
  private static String inverted;

  private static long nth;

  /** Is the same in every JVM. */
  final String name;

  final int site;
  final int line;

  /** How often it has been run since the last test ended. */
  long count;

  private Branch(String name, int site, int line) {
    this.name = name;
    this.site = site;
    this.line = line;
  }

  /** Returns the id of a method's nth jump, or -1 if it is in no target. */
  static synchronized int register(Site site, int ordinal, int line) {
    if (line == 0 || !Target.any(TARGETS, site.owner, line)) {
      return -1;
    }
    String name = (site.owner + '.' + site.name + site.descriptor + ordinal).replace(' ', '_').intern();
    for (int id = 0; id < all.length; id++) {
      if (all[id].name.equals(name)) {
        return id;
      }
    }
    Branch[] more = Arrays.copyOf(all, all.length + 1);
    more[all.length] = new Branch(name, site.id, line);
    all = more;
    return more.length - 1;
  }

  /** Reads the words of a line of the configuration. */
  static void invert(String[] words) {
    inverted = words[1].intern();
    nth = Long.parseLong(words[2]);
    maxSteps = Long.parseLong(words[3]);
  }

  static void reset() {
    inverted = null;
    maxSteps = Long.MAX_VALUE;
  }

  boolean decide(boolean jumps) {
    count++;
    return jumps != (name == inverted && (nth == 0 || nth == count));
  }

  static void step() {
    if (++steps > maxSteps) {
      throw new Error("agentfl stopped an experiment that did not end");
    }
  }

  /** Called as a test ends. One that expects an exception may have taken ours for its own. */
  static void ended(Scope test) {
    if (steps > maxSteps) {
      test.outcome = Scope.FAILED;
    }
    Log.branches(test);
    steps = 0;
    for (Branch branch : all) {
      branch.count = 0;
    }
  }
}
