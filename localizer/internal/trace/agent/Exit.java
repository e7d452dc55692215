package java.agentfl;

import java.util.Arrays;
import java.util.List;

/** Finds the call of System.exit that is ending the JVM. Its thread waits there for the shutdown hooks. */
final class Exit {
  private Exit() {}

  /** Logs the call for the scope whose thread made it, or else for all that are at work. */
  static void log(List<Scope> atWork) {
    for (Scope scope : atWork) {
      StackTraceElement[] call = call(scope.thread.getStackTrace());
      if (call != null) {
        Log.exit(Arrays.asList(scope), call);
        return;
      }
    }
    if (atWork.isEmpty()) {
      return;
    }
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      StackTraceElement[] call = call(stack);
      if (call != null) {
        Log.exit(atWork, call);
        return;
      }
    }
  }

  /** Returns the stack from the call outwards, or null. A signal runs the hooks with no such call. */
  private static StackTraceElement[] call(StackTraceElement[] stack) {
    boolean runsHooks = false;
    for (int i = 0; i < stack.length; i++) {
      runsHooks |= is(stack[i], "java.lang.Shutdown", "runHooks");
      if (runsHooks && is(stack[i], "java.lang.Runtime", "exit")) {
        boolean bySystem = i + 1 < stack.length && is(stack[i + 1], "java.lang.System", "exit");
        return Arrays.copyOfRange(stack, bySystem ? i + 1 : i, stack.length);
      }
    }
    return null;
  }

  private static boolean is(StackTraceElement frame, String className, String method) {
    return frame.getClassName().equals(className) && frame.getMethodName().equals(method);
  }
}
