package java.agentfl;

import java.util.Arrays;
import java.util.List;

/** The methods that are hot in the one scope at work. Their calls skip the look-up, and record no values. */
final class Heat {
  /** By now a method has cost about what it takes to compile it and its callers twice more. */
  private static final long SCORCHING = 1 << 21;

  /** The methods that are lulled along with one that scorches. */
  private static final long WARM = SCORCHING / 16;

  static final Usage[] HOT = new Usage[Cache.SIZE];

  private static final int[] IDS = new int[Cache.SIZE];
  private static int count;

  /** The most methods that a test may keep running, and still be taken for a hot loop. */
  private static final int FEW = 100;

  private static Scope sampled;

  private Heat() {}

  /** Called when a hot method has taken the slow way. */
  static void found(ThreadState state, Scope scope, int id, Usage usage) {
    if (id >= Cache.SIZE || scope != Scopes.only) {
      return;
    }
    if (HOT[id] == null) {
      add(scope, id, usage);
    } else if (usage.count >= SCORCHING) {
      Lull.begin(scope, warm(), state.callers());
    }
  }

  /** Lines mode counts no calls. So it lulls what a test has run since the last save, if that is little. */
  static void sample(Scope scope) {
    List<Hits.Entry> touched = scope.hits.touched();
    if (scope == sampled && touched.size() <= FEW) {
      int[] ids = new int[touched.size()];
      for (int i = 0; i < ids.length; i++) {
        ids[i] = touched.get(i).id;
      }
      Lull.begin(scope, ids, new int[0]);
    }
    sampled = scope;
  }

  private static synchronized void add(Scope scope, int id, Usage usage) {
    if (HOT[id] == null && scope == Scopes.only) {
      IDS[count++] = id;
      HOT[id] = usage;
    }
  }

  private static synchronized int[] warm() {
    int[] warm = new int[count];
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (HOT[IDS[i]].count >= WARM) {
        warm[found++] = IDS[i];
      }
    }
    return Arrays.copyOf(warm, found);
  }

  /** Called when the scopes at work have changed. */
  static synchronized void forget() {
    while (count > 0) {
      HOT[IDS[--count]] = null;
    }
  }
}
