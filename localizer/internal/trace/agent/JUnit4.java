package agentfl.agent;

/** JUnit 4, alone or under the vintage engine. */
final class JUnit4 {
  private JUnit4() {}

  static Scope on(Hook hook, Lane lane, Object self, Object argument) throws ReflectiveOperationException {
    if (hook == Hook.JUNIT4_RUNNER) {
      return Scopes.prepare(lane, ((Class<?>) argument).getName()); // Runs @Parameters and suite().
    }
    if (hook == Hook.JUNIT4_CLASS) {
      return lane.inTest() ? null : openClass(lane, self);
    }
    boolean verdict = hook == Hook.JUNIT4_FAILURE || hook == Hook.JUNIT4_ASSUMPTION;
    Object description = verdict ? Reflect.get(argument, "getDescription") : argument;
    String name = Reflect.text(description, "getDisplayName");
    if (hook == Hook.JUNIT4_START) {
      if (!lane.inTest()) {
        start(lane, name, description);
      }
      return null;
    }
    Scope scope = Scopes.find(lane, name);
    if (scope == null && verdict && !lane.inTest()) {
      scope = lane.top; // With no test begun, it is the class that failed.
    }
    if (scope == null) {
      return null;
    }
    if (hook == Hook.JUNIT4_FAILURE) {
      scope.outcome = Scope.FAILED;
    } else if (hook == Hook.JUNIT4_ASSUMPTION) {
      scope.outcome = scope.outcome == Scope.FAILED ? Scope.FAILED : Scope.SKIPPED;
    } else if (scope.kind == Scope.TEST) {
      Scopes.close(lane, scope);
    }
    return null;
  }

  private static Scope openClass(Lane lane, Object runner) throws ReflectiveOperationException {
    Class<?> type = (Class<?>) Reflect.get(Reflect.get(runner, "getTestClass"), "getJavaClass");
    Scope scope = new Scope(Scope.SET_UP, type == null ? "" : type.getName(), "");
    return Scopes.open(lane, scope, parent(lane, scope.className));
  }

  /** A description reads "method[parameters](class)", in every version. */
  private static void start(Lane lane, String description, Object original) {
    int open = description.endsWith(")") ? description.lastIndexOf('(') : -1;
    String name = open < 0 ? description : description.substring(0, open);
    String className = open < 0 ? "" : description.substring(open + 1, description.length() - 1);
    Scope scope = test(className, name);
    scope.key = description;
    scope.replay = Agent.experiments ? new Replay(Hook.JUNIT4_START, original, className, original) : null;
    Scopes.open(lane, scope, parent(lane, className));
  }

  static Scope test(String className, String name) {
    int end = 0;
    while (end < name.length() && Character.isJavaIdentifierPart(name.charAt(end))) {
      end++;
    }
    Scope scope = new Scope(Scope.TEST, className, name.substring(0, end));
    scope.display = name;
    return scope;
  }

  private static Scope parent(Lane lane, String className) {
    return lane.top != null ? lane.top : Scopes.findClass(className);
  }
}
