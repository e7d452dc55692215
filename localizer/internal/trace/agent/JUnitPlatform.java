package java.agentfl;

import java.util.Optional;

/** JUnit 5 and 6, and other engines on their platform. */
final class JUnitPlatform {
  private JUnitPlatform() {}

  static Scope on(Hook hook, ThreadState state, Object self, Object[] arguments) throws ReflectiveOperationException {
    if (hook == Hook.PLATFORM_START) {
      start(state, arguments[0]);
    } else if (hook == Hook.PLATFORM_FINISH) {
      finish(state, arguments[0], arguments[1]);
    } else if (hook == Hook.PLATFORM_SKIP) {
      skip(state, optional(arguments[0], "getSource"));
    } else {
      // Jupiter makes the instance before it announces the test. That work, which may start a
      // Spring context just once, counts for the whole class.
      Scope scope = parent(state, self);
      while (scope != null && !scope.method.isEmpty()) {
        scope = scope.parent;
      }
      return scope == null ? null : Scopes.borrow(state, scope);
    }
    return null;
  }

  private static Object optional(Object descriptor, String getter) throws ReflectiveOperationException {
    return ((Optional<?>) Reflect.get(descriptor, getter)).orElse(null);
  }

  private static Scope parent(ThreadState state, Object descriptor) throws ReflectiveOperationException {
    Object parent = optional(descriptor, "getParent");
    return parent == null ? null : Scopes.find(state, parent);
  }

  private static void start(ThreadState state, Object descriptor) throws ReflectiveOperationException {
    if (Scopes.find(state, descriptor) != null) {
      return; // A suite announces its tests both to a listener of its own and to the launcher's.
    }
    Scope parent = parent(state, descriptor);
    boolean root = parent == null && Reflect.is(descriptor, "isRoot");
    if (root ? state.inTest() : parent == null) {
      return; // Part of a launch that a test has made, or of an engine that is left alone.
    }
    boolean test = Reflect.is(descriptor, "isTest");
    if (!test) {
      // These engines run frameworks that have hooks of their own, which are better timed.
      String id = Reflect.text(descriptor, "getUniqueId");
      if (id.endsWith("[engine:junit-vintage]") || id.endsWith("[engine:testng]")) {
        return;
      }
    }
    String className = parent == null ? "" : parent.className;
    String method = parent == null ? "" : parent.method;
    Object source = optional(descriptor, "getSource");
    String sourceType = source == null ? "" : source.getClass().getName();
    // A dynamic test may name any source, but is reported under its factory.
    if (method.isEmpty() && (sourceType.endsWith(".MethodSource") || sourceType.endsWith(".ClassSource"))) {
      className = Reflect.text(source, "getClassName");
      method = sourceType.endsWith(".MethodSource") ? Reflect.text(source, "getMethodName") : "";
    }
    Scope scope = new Scope(test ? Scope.TEST : Scope.SET_UP, className, method);
    scope.key = descriptor;
    scope.serves = !root;
    scope.display = Reflect.text(descriptor, "getDisplayName");
    scope.legacy = Reflect.text(descriptor, "getLegacyReportingName");
    Scopes.open(state, scope, parent);
  }

  private static void finish(ThreadState state, Object descriptor, Object result) throws ReflectiveOperationException {
    Scope scope = Scopes.find(state, descriptor);
    if (scope != null) {
      String status = Reflect.text(result, "getStatus");
      scope.outcome = status.equals("FAILED") ? Scope.FAILED : status.equals("ABORTED") ? Scope.SKIPPED : Scope.PASSED;
      if (scope.outcome == Scope.FAILED) {
        Results.failed(state, scope, optional(result, "getThrowable"));
      }
      Scopes.close(state, scope);
    }
  }

  private static void skip(ThreadState state, Object source) throws ReflectiveOperationException {
    String type = source == null ? "" : source.getClass().getName();
    if (type.endsWith(".MethodSource") || type.endsWith(".ClassSource")) {
      Results.disabled(state, Reflect.text(source, "getClassName"), type.endsWith(".MethodSource") ? Reflect.text(source, "getMethodName") : "");
    }
  }
}
