package java.agentfl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens and closes scopes, and logs what ran in them. Its state is guarded by Log.LOCK. */
final class Scopes {
  /** Work of threads that belong to no scope. It counts for every scope that is then at work. */
  static final Hits SHARED = new Hits();

  /** Whether two tests have ever run at once. */
  static volatile boolean parallel;

  /** The scope at work, when there is just one. */
  static volatile Scope only;

  private static final int PRUNE_EVERY = 64;

  /** Open tests and set-up, oldest first. */
  private static final List<Scope> OPEN = new ArrayList<>();

  /** Set-up that ran ahead of its tests, by class, or by class#method. */
  private static final Map<String, List<Scope>> PREPARED = new HashMap<>();

  /** Counts the tests that have ended, and the set-ups that did not pass. */
  static volatile int outcomes;

  private static int lastId;
  private static int drains;

  private Scopes() {}

  /** A class whose first use comes as the stack overflows would stay broken, so use them now. */
  static void warmUp() {
    Cache.threadState();
    new Value().set(new ArrayList<String>());
    new Values().next();
    new Usage(false).entered(-1);
    Heat.forget();
    new Hits().prune();
    new Frame(0, 0, null).isAt(0, 0);
  }

  /** Returns the open scope with this key, or null. */
  static Scope find(ThreadState state, Object key) {
    if (state.top != null && state.top.has(key)) {
      return state.top;
    }
    synchronized (Log.LOCK) {
      for (int i = OPEN.size() - 1; i >= 0; i--) {
        if (OPEN.get(i).has(key)) {
          return OPEN.get(i);
        }
      }
      return null;
    }
  }

  /** Returns the innermost open set-up of a class, for a test that another thread has scheduled. */
  static Scope findClass(String name) {
    synchronized (Log.LOCK) {
      for (int i = OPEN.size() - 1; i >= 0; i--) {
        if (OPEN.get(i).kind == Scope.SET_UP && OPEN.get(i).className.equals(name)) {
          return OPEN.get(i);
        }
      }
      return null;
    }
  }

  static Scope open(ThreadState state, Scope scope, Scope parent) {
    synchronized (Log.LOCK) {
      Log.start();
      Lull.end();
      drainShared();
      scope.id = ++lastId;
      scope.parent = parent;
      for (Scope outer = parent; outer != null; outer = outer.parent) {
        if (outer.serves) {
          Log.runs(outer);
          scope.setUp.add(outer);
          addPrepared(scope, outer.className);
        }
      }
      addPrepared(scope, scope.className);
      if (scope.kind == Scope.TEST) {
        addPrepared(scope, scope.className + '#' + scope.method);
        addPrepared(scope, "");
        scope.setUp.addAll(state.before);
        state.before.clear();
        for (Scope other : OPEN) {
          if (!parallel && other.kind == Scope.TEST && other != parent) {
            parallel = true;
            Cache.reset(false);
          }
        }
      }
      if (parent != null) {
        parent.openChildren++;
      }
      scope.open = true;
      scope.thread = Thread.currentThread();
      OPEN.add(scope);
      findOnly();
      state.push(scope);
      Log.open(scope);
      Log.flush();
      return scope;
    }
  }

  private static void addPrepared(Scope scope, String key) {
    List<Scope> prepared = PREPARED.get(key);
    if (prepared != null && !scope.setUp.contains(prepared.get(0))) {
      scope.setUp.addAll(prepared);
    }
  }

  /** Makes a set-up count for later tests: of a class, of class#method, or, for "", all. */
  static Scope prepares(String key, Scope scope) {
    synchronized (Log.LOCK) {
      List<Scope> prepared = PREPARED.get(key);
      if (prepared == null) {
        prepared = new ArrayList<>();
        PREPARED.put(key, prepared);
      }
      prepared.add(scope);
      return scope;
    }
  }

  /** Opens the set-up in which a framework makes ready the tests of a class. */
  static Scope prepare(ThreadState state, String className) {
    if (state.inTest() || state.top != null && state.top.className.equals(className)) {
      return null;
    }
    synchronized (Log.LOCK) {
      List<Scope> prepared = PREPARED.get(className);
      if (prepared != null) {
        Scope earlier = prepared.get(prepared.size() - 1);
        return borrow(state, earlier);
      }
      return prepares(className, open(state, new Scope(Scope.SET_UP, className, ""), null));
    }
  }

  /** Lets a thread work for a scope that it did not open, until it leaves. */
  static Scope borrow(ThreadState state, Scope scope) {
    synchronized (Log.LOCK) {
      scope.borrowed++;
      state.push(scope);
      return scope;
    }
  }

  static Scope initialize(ThreadState state, String className) {
    Scope scope = new Scope(Scope.INITIALIZER, className.replace('/', '.'), "");
    Scope trigger = state.scope();
    synchronized (Log.LOCK) {
      scope.id = ++lastId;
      scope.parent = trigger == null ? only : trigger;
      if (scope.parent != null) {
        scope.parent.initializers.add(scope);
      }
      Log.open(scope);
      state.push(scope);
      return scope;
    }
  }

  static void leave(ThreadState state, Scope scope, boolean threw) {
    synchronized (Log.LOCK) {
      if (scope.kind == Scope.INITIALIZER || scope.borrowed > 0) {
        scope.borrowed = Math.max(0, scope.borrowed - 1);
        state.pop(scope);
        Log.runs(scope);
        return;
      }
      if (threw) {
        scope.outcome = Scope.FAILED;
      }
      close(state, scope);
    }
  }

  static void close(ThreadState state, Scope scope) {
    synchronized (Log.LOCK) {
      state.pop(scope);
      if (!scope.open) {
        return;
      }
      Lull.end();
      drainShared();
      scope.open = false;
      if (scope.kind == Scope.TEST || scope.outcome != Scope.PASSED) {
        outcomes++;
      }
      scope.key = null;
      scope.thread = null;
      OPEN.remove(scope);
      if (scope.parent != null) {
        scope.parent.openChildren--;
      }
      findOnly();
      Log.runs(scope);
      if (scope.outcome == Scope.FAILED) {
        Log.details(scope);
      }
      if (scope.kind == Scope.TEST || scope.outcome == Scope.FAILED) {
        logTrial(scope);
      }
      Log.close(scope);
      Log.flush();
    }
  }

  private static void logTrial(Scope scope) {
    if (!Watch.TARGETS.isEmpty()) {
      Watch.ended(scope);
    }
    if (!Branch.TARGETS.isEmpty()) {
      Branch.ended(scope);
    }
  }

  /** Ends a trial's file. The next scope starts another. */
  static void finish() {
    synchronized (Log.LOCK) {
      PREPARED.clear();
      Log.finish();
    }
  }

  /** Logs what the open scopes have run so far, in case they never end. */
  static void save(boolean exiting) {
    synchronized (Log.LOCK) {
      Lull.drain();
      drainShared();
      if (Agent.detail == null && only != null) {
        Heat.sample(only);
      }
      for (Scope scope : OPEN) {
        saveRuns(scope);
        if (exiting && scope.openChildren == 0) {
          Log.details(scope);
          Watch.log(scope);
        }
      }
      Log.flush();
    }
  }

  /** Logs the call that is ending the JVM, if there is one. */
  static void saveExit() {
    synchronized (Log.LOCK) {
      Exit.log(atWork());
      Log.flush();
    }
  }

  private static void saveRuns(Scope scope) {
    Log.runs(scope);
    for (Scope initializer : scope.initializers) {
      saveRuns(initializer);
    }
  }

  private static void drainShared() {
    ThreadState.forgetRecent();
    synchronized (SHARED) {
      Cache.reset(!parallel);
      if (++drains % PRUNE_EVERY == 0) {
        SHARED.prune();
      }
    }
    if (Stepping.on) {
      Stepping.drainInto(SHARED);
    }
    List<Hits.Entry> touched = SHARED.touched();
    if (!touched.isEmpty()) {
      Log.runs(atWork(), touched);
    }
  }

  private static List<Scope> atWork() {
    List<Scope> scopes = new ArrayList<>(1);
    for (Scope scope : OPEN) {
      if (scope.openChildren == 0) {
        scopes.add(scope);
      }
    }
    return scopes;
  }

  private static void findOnly() {
    List<Scope> scopes = atWork();
    only = scopes.size() == 1 ? scopes.get(0) : null;
    Heat.forget();
  }
}
