package java.agentfl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An instrumented method. Its probes carry only its id. */
final class Site {
  private static final Map<String, Integer> FIRST_IDS = new HashMap<>();
  private static volatile Site[] all = new Site[1024];
  private static int count;

  final int id;
  final String owner;
  final String name;
  final String descriptor;
  final String source;
  final String origin;

  /** Whether the JVM itself may call it, from a line that makes no call. */
  final boolean calledByJvm;

  /** The line of each probe; 0 where the class file has none. */
  int[] lines = {};

  /** The classes whose static initializer a line depends on, and that line's probe. */
  final List<String> used = new ArrayList<>(0);

  final List<Integer> usedAt = new ArrayList<>(0);

  boolean loops;

  /** Whether the log holds its definition. Guarded by Log.LOCK. */
  boolean logged;

  Site(int id, String owner, String name, String descriptor, String source, String origin) {
    this.id = id;
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.source = source;
    this.origin = origin;
    this.calledByJvm = name.equals("<clinit>") || name.equals("loadClass") || name.equals("findClass");
  }

  static Site get(int id) {
    return all[id];
  }

  /** Returns the first of a class's ids. The same bytes get the same ids, however often loaded. */
  static synchronized int reserve(String key, int methods) {
    Integer first = FIRST_IDS.get(key);
    if (first == null) {
      first = count;
      count += methods;
      if (count > all.length) {
        all = Arrays.copyOf(all, 2 * count);
      }
      FIRST_IDS.put(key, first);
    }
    return first;
  }

  static void forgetLogged() {
    for (Site site : all) {
      if (site != null) {
        site.logged = false;
      }
    }
  }

  static synchronized void publish(List<Site> sites) {
    Site[] table = all;
    for (Site site : sites) {
      if (table[site.id] == null) {
        if (Stepping.on) {
          Stepping.install(site);
        } else {
          Lull.install(site.id);
        }
        table[site.id] = site;
      }
    }
    all = table;
  }
}
