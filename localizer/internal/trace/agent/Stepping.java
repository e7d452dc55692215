package java.agentfl;

import java.util.Arrays;
import java.util.List;

/**
 * The mode for a JVM under a debugger. A step would stop in any call that a probe made, and code
 * before a method's first line would hide its arguments. So each probe only sets a byte of one table
 * for all threads, and the lines go to whichever scopes are at work.
 */
final class Stepping {
  static boolean on;

  private Stepping() {}

  static boolean isAskedFor(List<String> arguments) {
    for (String argument : arguments) {
      if (argument.startsWith("-agentlib:jdwp") || argument.startsWith("-Xrunjdwp")
          || argument.startsWith("-agentpath:") && argument.contains("jdwp")) {
        return true;
      }
    }
    return false;
  }

  /** Gives a method its bytes, before it can run. Callers hold Site's lock. */
  static void install(Site site) {
    byte[][] table = Probes.lines;
    if (site.id >= table.length) {
      table = Arrays.copyOf(table, 2 * site.id + 1024);
    }
    table[site.id] = new byte[site.lines.length];
    Probes.lines = table;
  }

  static void drainInto(Hits hits) {
    byte[][] table = Probes.lines;
    for (int id = 0; id < table.length; id++) {
      for (int i = 0; table[id] != null && i < table[id].length; i++) {
        if (table[id][i] != 0) {
          table[id][i] = 0;
          hits.get(id).lines[i] = 1;
        }
      }
    }
  }
}
