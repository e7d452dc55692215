package java.agentfl;

/** JUnit 3, alone or under a later runner, whose events for the same tests then come second. */
final class JUnit3 {
  private JUnit3() {}

  static Scope on(Hook hook, ThreadState state, Object self, Object[] arguments) throws ReflectiveOperationException {
    Object argument = arguments[0];
    if (hook == Hook.JUNIT3_INSTANCE) {
      return Scopes.prepare(state, ((Class<?>) argument).getName());
    }
    if (hook == Hook.JUNIT3_SETUP) {
      return state.inTest() ? null : openSetup(state, self);
    }
    if (hook == Hook.JUNIT3_START) {
      if (!state.inTest()) {
        Scope scope = JUnit4.test(argument.getClass().getName(), name(argument));
        scope.key = argument;
        Scopes.open(state, scope, state.top);
      }
      return null;
    }
    Scope scope = Scopes.find(state, argument);
    if (scope != null && hook == Hook.JUNIT3_FINISH) {
      Scopes.close(state, scope);
    } else if (scope != null) {
      scope.outcome = Scope.FAILED;
      Results.failed(state, scope, arguments[1]);
    }
    return null;
  }

  /** A TestSetup is reported under the name of the suite that it wraps, by default a class's. */
  private static Scope openSetup(ThreadState state, Object setup) throws ReflectiveOperationException {
    Scope scope = new Scope(Scope.SET_UP, name(Reflect.get(setup, "getTest")), "");
    scope.key = setup;
    return Scopes.open(state, scope, state.top);
  }

  private static String name(Object test) throws ReflectiveOperationException {
    try {
      return Reflect.text(test, "getName");
    } catch (NoSuchMethodException nameless) {
      return "";
    }
  }
}
