package java.agentfl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The values at the watched lines, as the test under way last reached each. Guarded by Log.LOCK. */
public final class Watch {
  /** Filled before the first transformation. */
  static final List<Target> TARGETS = new ArrayList<>();

  /** Past this many visits a line is only counted. */
  private static final int MAX_VISITS = 2000;

  private static final Map<String, Line> LINES = new HashMap<>();

  /** What is known of a line. Its maps go from names to values. */
  static final class Line {
    String owner;
    int number;
    long visits;
    Map<String, String> before = new LinkedHashMap<>();
    final Map<String, String> assigned = new LinkedHashMap<>();

    long shownVisit() {
      return Math.min(visits, MAX_VISITS);
    }
  }

  private Watch() {}

  /** place is "class line". The names have spaces between them, and "class" stands for the static fields of its value. */
  public static void reach(Object[] values, String names, String place) {
    synchronized (Log.LOCK) {
      Line line = LINES.get(place);
      if (line == null) {
        line = new Line();
        line.owner = place.substring(0, place.lastIndexOf(' '));
        line.number = Integer.parseInt(place.substring(line.owner.length() + 1));
        LINES.put(place, line);
      }
      if (++line.visits > MAX_VISITS) {
        return;
      }
    }
    // Reflection may load classes, which must not happen under the lock.
    Map<String, String> before = new LinkedHashMap<>();
    String[] each = names.split(" ");
    for (int i = 0; i < values.length; i++) {
      Shown.add(before, each[i], values[i]);
    }
    synchronized (Log.LOCK) {
      Line line = LINES.get(place);
      if (line != null) {
        line.before = before;
        line.assigned.clear();
      }
    }
  }

  public static void assign(Object value, String name, String place) {
    Line line;
    synchronized (Log.LOCK) {
      line = LINES.get(place);
    }
    if (line != null && line.visits <= MAX_VISITS) {
      Map<String, String> shown = new LinkedHashMap<>();
      Shown.add(shown, name, value);
      synchronized (Log.LOCK) {
        line.assigned.putAll(shown);
      }
    }
  }

  /** Called as a test ends. What set-up reached counts for the test after it. */
  static void ended(Scope scope) {
    if (scope.outcome == Scope.FAILED) {
      log(scope);
    }
    LINES.clear();
  }

  static void log(Scope scope) {
    if (!LINES.isEmpty()) {
      Log.values(scope, LINES.values());
    }
  }
}
