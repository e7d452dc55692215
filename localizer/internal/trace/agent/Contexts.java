package java.agentfl;

import java.util.Map;
import java.util.WeakHashMap;

/** Makes the start of a cached Spring context count for each test that uses it, as a static initializer does. */
final class Contexts {
  private static final String NAME = "<context>";

  /** The scope in which each context started. Guarded by Log.LOCK. */
  private static final Map<Object, Scope> STARTS = new WeakHashMap<>();

  private Contexts() {}

  static Scope on(Hook hook, ThreadState state) {
    return hook == Hook.CONTEXT_START ? Scopes.initialize(state, NAME) : null;
  }

  /** Takes the context that a hooked method is about to return. */
  static void gives(Hook hook, ThreadState state, Object context) {
    Scope scope = state.scope();
    if (scope == null || context == null) {
      return;
    }
    synchronized (Log.LOCK) {
      if (hook == Hook.CONTEXT_START) {
        STARTS.put(context, scope);
        return;
      }
      Scope start = STARTS.get(context);
      if (start != null && !counts(start, scope)) {
        scope.initializers.add(start);
        Log.uses(scope, start);
      }
    }
  }

  private static boolean counts(Scope start, Scope scope) {
    for (Scope setUp : scope.setUp) {
      if (setUp.initializers.contains(start)) {
        return true;
      }
    }
    return scope == start || scope.initializers.contains(start);
  }
}
