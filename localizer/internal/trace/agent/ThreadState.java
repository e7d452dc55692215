package java.agentfl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinWorkerThread;
import jdk.internal.vm.annotation.DontInline;

/** One thread's state, which decides whose work the thread is doing. Only that thread uses it. */
final class ThreadState {
  /** Threads that frameworks start to run one test under a time limit, and abandon if it hangs. */
  private static final String[] TIME_LIMITED = {"Time-limited test", "junit-timeout-thread", "TestNG-method"};

  private static final ThreadLocal<ThreadState> STATES =
      new InheritableThreadLocal<ThreadState>() {
        @Override
        protected ThreadState initialValue() {
          return new ThreadState(null);
        }

        @Override
        protected ThreadState childValue(ThreadState parent) {
          return new ThreadState(parent.top == null ? parent.creator : parent.top);
        }
      };

  /** States that were busy lately. Until the JIT is done, a ThreadLocal costs a native call. */
  private static final ThreadState[] RECENT = new ThreadState[128];

  private Thread thread;

  /** The scopes that this thread is in, outermost first. */
  final List<Scope> stack = new ArrayList<>();

  /** What each around hook in progress has entered; null where nothing. */
  final List<Scope> arounds = new ArrayList<>();

  /** Set-up that has run for the next test of this thread. */
  final List<Scope> before = new ArrayList<>();

  Scope top;

  /** The shadow stack, whose Call objects are reused, and the place of the innermost call in progress. */
  private Call[] calls = {new Call(this, null)};

  int depth;

  /** The scope that started this thread, while the thread's work is taken to be that scope's. */
  private Scope creator;

  private boolean placed;
  private boolean bound;

  private ThreadState(Scope creator) {
    this.creator = creator;
  }

  static ThreadState current() {
    return STATES.get();
  }

  /** The same, for the path that every traced call takes. A lost race costs only a look-up. */
  static ThreadState of(Thread current) {
    int slot = System.identityHashCode(current) & RECENT.length - 1;
    ThreadState state = RECENT[slot];
    return state != null && state.thread == current ? state : find(current, slot);
  }

  @DontInline
  private static ThreadState find(Thread current, int slot) {
    ThreadState state = STATES.get();
    state.thread = current;
    RECENT[slot] = state;
    return state;
  }

  /** Lets ended threads be collected. */
  static void forgetRecent() {
    Arrays.fill(RECENT, null);
  }

  /** Returns the scope that this thread works for, or null for whichever tests are running. */
  Scope scope() {
    if (top != null) {
      return top;
    }
    if (!placed) {
      place();
    }
    if (creator != null && !bound && !creator.open) {
      creator = null;
    }
    return creator;
  }

  private void place() {
    Thread current = Thread.currentThread();
    for (String prefix : TIME_LIMITED) {
      bound |= current.getName().startsWith(prefix);
    }
    // Among parallel tests, a thread's creator is the best guess, unless it serves a pool.
    if (creator != null && !bound && (!Scopes.parallel || creator.kind != Scope.TEST || inPool(current))) {
      creator = null;
    }
    placed = true;
  }

  private static boolean inPool(Thread thread) {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().equals("java.util.concurrent.ThreadPoolExecutor")) {
        return true;
      }
    }
    return thread instanceof ForkJoinWorkerThread;
  }

  /** Tells whether a test is running here. Tests that it runs in turn are part of it. */
  boolean inTest() {
    for (Scope scope : stack) {
      if (scope.kind == Scope.TEST) {
        return true;
      }
    }
    return false;
  }

  /** Leaves a test that began here, and whose end a runner announced from another thread. */
  void dropEnded() {
    while (top != null && top.kind == Scope.TEST && !top.open) {
      synchronized (Log.LOCK) {
        pop(top);
      }
    }
  }

  void push(Scope scope) {
    stack.add(scope);
    top = scope;
    Cache.switched(this);
  }

  void pop(Scope scope) {
    int index = stack.lastIndexOf(scope);
    if (index >= 0) {
      stack.remove(index);
      top = stack.isEmpty() ? null : stack.get(stack.size() - 1);
      Cache.switched(this);
    }
  }

  /** Returns the place of the next call. */
  Call next() {
    return depth + 1 < calls.length ? calls[depth + 1] : grow();
  }

  @DontInline
  private Call grow() {
    Call[] more = Arrays.copyOf(calls, 2 * calls.length);
    for (int i = calls.length; i < more.length; i++) {
      more[i] = new Call(this, more[i - 1]);
    }
    calls = more;
    return more[depth + 1];
  }

  /** Returns the methods of the nearest calls in progress. */
  int[] callers() {
    int[] ids = new int[Math.min(depth, 8)];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = calls[depth - i].id;
    }
    return ids;
  }

  Call call(int id) {
    Scope own = scope();
    Scope scope = own == null ? Scopes.only : own;
    Usage usage = scope == null ? null : scope.hits.get(id).usage;
    if (usage != null && usage.isHot()) {
      Heat.found(this, scope, id, usage);
    }
    Call callee = next();
    callee.begin(id, usage);
    return callee;
  }
}
