package java.agentfl;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.Arrays;
import java.util.BitSet;
import jdk.internal.vm.annotation.Stable;

/**
 * Leaves the hottest methods nothing but their line probes, for the rest of a test. Even a cheap
 * probe keeps the JIT from optimizing the loop around it, unless the JIT can see that it is off. So
 * each method has a call site as its switch: the JIT takes that for a constant, and compiles again
 * when it changes. Changing the class instead would leave a running loop to the interpreter.
 */
final class Lull {
  private static final MethodHandle OFF = position();
  private static final MethodHandle ON = position();

  /** For the callers of a lulled method, which keep their values but no longer note their calls. */
  private static final MethodHandle QUIET = position();

  /** The last is for all methods that have no place of their own. */
  @Stable private static final MutableCallSite[] SWITCHES = new MutableCallSite[Cache.SIZE + 1];

  /** Where a lulled method sets its probes. */
  @Stable static final byte[][] LINES = new byte[Cache.SIZE][];

  /** The scope of the lull under way, or null. Meanwhile, no call knows its caller. */
  static volatile Scope scope;

  // Guarded by Log.LOCK.
  private static final BitSet SWITCHED = new BitSet();

  static {
    SWITCHES[Cache.SIZE] = new MutableCallSite(OFF);
  }

  private Lull() {}

  /** Returns a new handle, of the kind that is quickest to make. It is never called. */
  private static MethodHandle position() {
    try {
      return MethodHandles.publicLookup().findVirtual(Object.class, "hashCode", MethodType.methodType(int.class));
    } catch (ReflectiveOperationException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Gives a method its switch, before it can run. */
  static void install(int id) {
    if (id < Cache.SIZE) {
      SWITCHES[id] = new MutableCallSite(OFF);
    }
  }

  static boolean holds(int id) {
    return SWITCHES[id].getTarget() == ON;
  }

  static boolean spares(int id) {
    return SWITCHES[id].getTarget() == OFF;
  }

  static void begin(Scope in, int[] methods, int[] callers) {
    synchronized (Log.LOCK) {
      if (in != Scopes.only || Scopes.parallel) {
        return;
      }
      scope = in;
      for (int id : methods) {
        if (id < Cache.SIZE && !holds(id)) {
          if (LINES[id] == null) {
            LINES[id] = new byte[Site.get(id).lines.length];
          }
          Arrays.fill(LINES[id], (byte) 0);
          turn(id, ON);
        }
      }
      // A loop that was compiled beside the large form of its callee has not inlined it.
      for (int id : callers) {
        if (id < Cache.SIZE && spares(id)) {
          turn(id, QUIET);
        }
      }
    }
  }

  private static void turn(int id, MethodHandle position) {
    SWITCHED.set(id);
    SWITCHES[id].setTarget(position);
  }

  /** Hands the scope of the lull the probes that are set. */
  static void drain() {
    for (int id = SWITCHED.nextSetBit(0); id >= 0; id = SWITCHED.nextSetBit(id + 1)) {
      byte[] lines = scope.hits.get(id).lines;
      for (int i = 0; i < lines.length && holds(id); i++) {
        lines[i] |= LINES[id][i];
      }
    }
  }

  /** Called before the scopes at work change. */
  static void end() {
    drain();
    for (int id = SWITCHED.nextSetBit(0); id >= 0; id = SWITCHED.nextSetBit(id + 1)) {
      SWITCHES[id].setTarget(OFF);
    }
    SWITCHED.clear();
    scope = null;
  }
}
