package java.agentfl;

/**
 * Makes a method's entry a comparison and a load. Tests mostly run on one thread, the owner: the
 * lower half of the table has the arrays of its current scope, and only it touches that half. The
 * upper half has the shared arrays, for all other threads, while none of them has a scope.
 */
final class Cache {
  /** Methods with an id below this have a place. */
  static final int SIZE = 1 << 16;

  static final byte[][] TABLE = new byte[2 * SIZE][];
  static Thread owner;

  private static final Half OWNED = new Half(0);

  /** Guarded by Scopes.SHARED, so that it never holds an array that has been pruned. */
  private static final Half OTHERS = new Half(SIZE);

  private static ThreadState ownerState;
  private static volatile boolean sharing = true;

  private static final class Half {
    private final int offset;
    private final int[] filled = new int[SIZE];
    private int count;

    Half(int offset) {
      this.offset = offset;
    }

    byte[] put(int id, byte[] lines) {
      if (id < SIZE && TABLE[offset + id] == null) {
        filled[count++] = id;
        TABLE[offset + id] = lines;
      }
      return lines;
    }

    void clear() {
      while (count > 0) {
        TABLE[offset + filled[--count]] = null;
      }
    }
  }

  private Cache() {}

  static ThreadState threadState() {
    Thread thread = Thread.currentThread();
    return owner == thread ? ownerState : ThreadState.of(thread);
  }

  /** Returns the array that this thread writes a method's probes to. */
  static byte[] miss(int id) {
    Scope scope = threadState().scope();
    if (owner == Thread.currentThread()) {
      return OWNED.put(id, scope.hits.get(id).lines);
    }
    if (scope != null) {
      stopSharing();
      return scope.hits.get(id).lines;
    }
    if (sharing && id < SIZE) {
      synchronized (Scopes.SHARED) {
        if (sharing) {
          return OTHERS.put(id, Scopes.SHARED.get(id).lines);
        }
      }
    }
    return Scopes.SHARED.get(id).lines;
  }

  /** Called by a thread, under Log.LOCK, when its scope has changed. */
  static void switched(ThreadState state) {
    Thread thread = Thread.currentThread();
    if (owner == null || owner == thread) {
      OWNED.clear();
      ownerState = state;
      owner = state.top == null ? null : thread;
    } else if (state.top != null) {
      stopSharing();
    }
  }

  private static void stopSharing() {
    if (sharing) {
      reset(false);
    }
  }

  /**
   * Empties the upper half. Each other thread then misses, and one that has a scope, as an abandoned
   * test's has, stops the sharing again.
   */
  static void reset(boolean share) {
    synchronized (Scopes.SHARED) {
      OTHERS.clear();
      sharing = share;
    }
  }
}
