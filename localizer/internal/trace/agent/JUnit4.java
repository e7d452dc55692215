package java.agentfl;

/** JUnit 4, alone or under the vintage engine. */
final class JUnit4 {
  private JUnit4() {}

  static Scope on(Hook hook, ThreadState state, Object self, Object argument) throws ReflectiveOperationException {
    if (hook == Hook.JUNIT4_RUNNER) {
      return Scopes.prepare(state, ((Class<?>) argument).getName()); // Runs @Parameters and suite().
    }
    if (hook == Hook.JUNIT4_CLASS) {
      return state.inTest() ? null : openClass(state, self);
    }
    boolean verdict = hook == Hook.JUNIT4_FAILURE || hook == Hook.JUNIT4_ASSUMPTION;
    Object description = verdict ? Reflect.get(argument, "getDescription") : argument;
    String name = Reflect.text(description, "getDisplayName");
    if (hook == Hook.JUNIT4_START) {
      if (!state.inTest()) {
        start(state, name);
      }
      return null;
    }
    if (hook == Hook.JUNIT4_IGNORE) {
      Scope test = described(name);
      Results.disabled(state, test.className.isEmpty() ? name : test.className, test.className.isEmpty() ? "" : test.method);
      return null;
    }
    Scope scope = Scopes.find(state, name);
    if (scope == null && verdict && !state.inTest()) {
      scope = state.top; // With no test begun, it is the class that failed.
    }
    if (scope == null) {
      return null;
    }
    if (hook == Hook.JUNIT4_FAILURE) {
      scope.outcome = Scope.FAILED;
      Results.failed(state, scope, Reflect.get(argument, "getException"));
    } else if (hook == Hook.JUNIT4_ASSUMPTION) {
      scope.outcome = scope.outcome == Scope.FAILED ? Scope.FAILED : Scope.SKIPPED;
    } else if (scope.kind == Scope.TEST) {
      Scopes.close(state, scope);
    }
    return null;
  }

  private static Scope openClass(ThreadState state, Object runner) throws ReflectiveOperationException {
    Class<?> type = (Class<?>) Reflect.get(Reflect.get(runner, "getTestClass"), "getJavaClass");
    Scope scope = new Scope(Scope.SET_UP, type == null ? "" : type.getName(), "");
    return Scopes.open(state, scope, parent(state, scope.className));
  }

  private static void start(ThreadState state, String description) {
    Scope scope = described(description);
    scope.key = description;
    Scopes.open(state, scope, parent(state, scope.className));
  }

  /** A description reads "method[parameters](class)", in every version. */
  private static Scope described(String description) {
    int open = description.endsWith(")") ? description.lastIndexOf('(') : -1;
    String name = open < 0 ? description : description.substring(0, open);
    String className = open < 0 ? "" : description.substring(open + 1, description.length() - 1);
    return test(className, name);
  }

  /** Returns the method at the start of a test's name. */
  static String methodOf(String name) {
    int end = 0;
    while (end < name.length() && Character.isJavaIdentifierPart(name.charAt(end))) {
      end++;
    }
    return name.substring(0, end);
  }

  static Scope test(String className, String name) {
    Scope scope = new Scope(Scope.TEST, className, methodOf(name));
    scope.display = name;
    return scope;
  }

  private static Scope parent(ThreadState state, String className) {
    return state.top != null ? state.top : Scopes.findClass(className);
  }
}
