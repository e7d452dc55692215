package java.agentfl;

import jdk.internal.vm.annotation.DontInline;

/** Everything that instrumented code calls. No failure of the tracer's may leave it. */
public final class Probes {
  static {
    Scopes.warmUp();
  }

  /** The probes of each method under a debugger. */
  public static volatile byte[][] lines;

  private Probes() {}

  public static byte[] enter(int id) {
    return Lull.holds(id) ? Lull.LINES[id] : cached(id);
  }

  /** At most 35 bytes of code, so that every JIT inlines it. */
  private static byte[] cached(int id) {
    byte[] lines = Cache.TABLE[id + (Cache.owner == Thread.currentThread() ? 0 : Cache.SIZE)];
    if (lines != null) {
      return lines;
    }
    return find(id);
  }

  @DontInline
  public static byte[] find(int id) {
    return Cache.miss(id);
  }

  @DontInline
  public static void fire(Object self, Object[] arguments, int ordinal) {
    Hook hook = Hook.ALL[ordinal];
    ThreadState state = ThreadState.current();
    Scope scope = null;
    try {
      state.dropEnded();
      scope = hook.fire(state, self, arguments);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      Log.warn("Tests may lack traces, because the tracer does not know this version of their framework (" + e + ")", hook.name());
    }
    if (hook.around) {
      state.arounds.add(scope);
    }
  }

  @DontInline
  public static void gives(Object context, int ordinal) {
    Contexts.gives(Hook.ALL[ordinal], ThreadState.current(), context);
  }

  @DontInline
  public static void opening(String path) {
    Loads.opening(path);
  }

  @DontInline
  public static void initialize(int id) {
    ThreadState state = ThreadState.current();
    state.arounds.add(Scopes.initialize(state, Site.get(id).owner));
  }

  /** Ends a static initializer or an around hook. */
  @DontInline
  public static void leave(Throwable thrown) {
    ThreadState state = ThreadState.current();
    Scope scope = state.arounds.isEmpty() ? null : state.arounds.remove(state.arounds.size() - 1);
    if (scope != null) {
      if (scope.kind == Scope.SET_UP && scope.borrowed == 0) {
        Results.failed(state, scope, thrown);
      }
      Scopes.leave(state, scope, thrown != null);
    }
  }

  /** Comes before the project's calls of Runtime.halt, which runs no shutdown hook. */
  @DontInline
  public static void halting() {
    Scopes.save(true);
  }

  public static void step() {
    Branch.step();
  }

  /** Decides a conditional jump. Comparisons are numbered ==, !=, <, >=, >, <=. */
  public static boolean jumps(int a, int b, int comparison, int id) {
    boolean holds = comparison < 2 ? a == b : comparison < 4 ? a < b : a > b;
    return Branch.all[id].decide(holds == (comparison % 2 == 0));
  }

  public static boolean jumps(Object a, Object b, int comparison, int id) {
    return jumps(a == b ? 0 : 1, 0, comparison, id);
  }

  /** Returns null if the call is not to be followed. */
  public static Object call(int id) {
    return Lull.holds(id) ? null : follow(id);
  }

  private static Call follow(int id) {
    Usage usage = Heat.HOT[id];
    return usage != null && usage.skims() ? Cache.threadState().next().skim(id) : (Call) begin(id);
  }

  @DontInline
  public static Object begin(int id) {
    return Cache.threadState().call(id);
  }

  /** Comes before each call that a method makes. */
  public static void at(Object call, int line, int id) {
    if (Lull.spares(id) && call != null) {
      ((Call) call).at(line);
    }
  }

  /** Says that a constructor is short of super(...), and which of the project's methods it calls next. */
  public static void unguarded(Object call, String callee) {
    if (call != null) {
      ((Call) call).guard(false, callee);
    }
  }

  public static void guarded(Object call) {
    if (call != null) {
      ((Call) call).guard(true, null);
    }
  }

  public static void argument(long bits, char kind, Object call) {
    if (call != null && ((Call) call).usage != null) {
      ((Call) call).argument(kind, bits);
    }
  }

  public static void argument(Object value, Object call) {
    if (call != null && ((Call) call).usage != null) {
      ((Call) call).argument(value);
    }
  }

  public static void returned(Object call) {
    returned(0, Value.NONE, call);
  }

  public static void returned(long bits, char kind, Object call) {
    if (call != null && ((Call) call).leave()) {
      ((Call) call).end(kind, bits);
    }
  }

  public static void returned(Object value, Object call) {
    if (call != null && ((Call) call).leave()) {
      ((Call) call).end(value, false);
    }
  }

  @DontInline
  public static void threw(Throwable thrown, Object call) {
    if (call != null && ((Call) call).leave()) {
      ((Call) call).end(thrown, true);
    }
  }
}
