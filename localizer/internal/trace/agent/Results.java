package java.agentfl;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Logs what a report would tell beside the outcome, for runs that write none. */
final class Results {
  static boolean wanted;

  private Results() {}

  /** Logs the first exception of a scope. It may be null. */
  static void failed(ThreadState state, Scope scope, Object thrown) {
    if (!wanted || scope.explained || !(thrown instanceof Throwable)) {
      return;
    }
    scope.explained = true;
    // An exception words itself with the project's code, which is no part of what the test ran.
    Scope aside = Scopes.borrow(state, new Scope(Scope.SET_UP, "", ""));
    String message = null;
    StringWriter stack = new StringWriter();
    try {
      message = ((Throwable) thrown).getMessage();
      ((Throwable) thrown).printStackTrace(new PrintWriter(stack));
    } catch (Throwable unworded) {
      // Its type is still known.
    }
    synchronized (Log.LOCK) {
      state.pop(aside);
      Log.thrown(scope, thrown.getClass().getName(), message == null ? "" : message, stack.toString());
    }
  }

  /** Logs a disabled test, or with no method a disabled class. Frameworks never begin those. */
  static void disabled(ThreadState state, String className, String method) {
    if (wanted && !state.inTest()) {
      synchronized (Log.LOCK) {
        Log.start();
        Log.disabled(className, method);
        Log.flush();
      }
    }
  }
}
