package java.agentfl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** How one scope used one method. Its size is bounded, however many calls there are. */
final class Usage {
  private static final int KEPT_CALLS = 3;
  private static final int KEPT_CALLERS = 32;

  /** Past this many calls a method is only counted, so that hot code keeps most of its speed. */
  private static final int HOT = 50_000;

  /** A long suite would pay that price in each test. So late on the clock, a method is hot much sooner. */
  private static final int HOT_LATER = 100;

  private static final long LATE = 4_000_000;

  /** A hot method takes the slow way once in this many calls, where Heat looks at it again. */
  private static final int LAP = 1 << 18;

  private static final int[] NO_CALLERS = {};

  /** Counts the starts and ends of calls that are not hot. Threads that race here may share a time. */
  private static long clock;

  private final int hot = clock < LATE ? HOT : HOT_LATER;
  long count;
  private long first;
  private long last;
  private int[] callers = NO_CALLERS;
  private int lastCaller = -1;
  private final Values[] ring = new Values[KEPT_CALLS];
  private int ends;

  /** The callers of the last call to end while it was not hot. */
  private Frame stack;

  /** The call that began last. It is still in progress while its usage is this one. */
  Call latest;

  /** One whose detail is not wanted is hot from the start. */
  Usage(boolean unwanted) {
    count = unwanted ? hot : 0;
  }

  boolean isHot() {
    return count >= hot;
  }

  /** Counts a call of a hot method, unless a lap is over. Threads that race here may lose a few. */
  boolean skims() {
    if ((count & LAP - 1) == 0) {
      return false;
    }
    count++;
    last = clock;
    return true;
  }

  /** Counts a call, and tells whether its values are wanted. */
  boolean entered(int caller) {
    if (caller != lastCaller) {
      calledBy(caller);
    }
    if (count >= hot) {
      count++;
      last = clock;
      return false;
    }
    last = ++clock;
    if (count++ == 0) {
      first = last;
    }
    return true;
  }

  private void calledBy(int caller) {
    if (caller >= 0 && !knows(caller)) {
      synchronized (this) {
        int[] more = Arrays.copyOf(callers, callers.length + 1);
        more[callers.length] = caller;
        callers = more;
      }
    }
    lastCaller = caller;
  }

  private boolean knows(int caller) {
    int[] known = callers;
    for (int id : known) {
      if (id == caller) {
        return true;
      }
    }
    return known.length >= KEPT_CALLERS;
  }

  /** Takes the call's values, and gives it the oldest ones to write over. */
  synchronized void ended(Call call, boolean threw) {
    int slot = ends % KEPT_CALLS;
    Values spare = ring[slot] == null ? new Values() : ring[slot];
    call.values.threw = threw;
    call.values.end = ++clock;
    ring[slot] = call.values;
    stack = call.stack;
    call.values = spare;
    call.usage = null;
    ends++;
  }

  /** Logs its part of a detail record, and returns the callers of the last call in that. */
  synchronized Frame log() {
    Log.number(count);
    Log.number(first);
    Log.number(last);
    Log.number(callers.length);
    for (int caller : callers) {
      Log.number(caller);
    }
    List<Values> calls = new ArrayList<>();
    for (int i = Math.max(0, ends - KEPT_CALLS); i < ends && count <= hot; i++) {
      calls.add(ring[i % KEPT_CALLS]);
    }
    Call call = latest;
    Values unfinished = call != null && call.usage == this && count <= hot ? call.values : null;
    Log.number(calls.size() + (unfinished == null ? 0 : 1));
    for (Values values : calls) {
      values.log(values.end, true);
    }
    if (unfinished != null) {
      unfinished.log(clock + 1, false);
    }
    // The thread of an unfinished call may have gone on to another meanwhile.
    Frame inProgress = unfinished == null ? null : call.stack;
    return unfinished != null && call.usage == this ? inProgress : stack;
  }
}
