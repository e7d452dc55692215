package java.agentfl;

/** TestNG 6 and 7. It announces a test only after its @BeforeMethod has run. */
final class TestNg {
  // The statuses of ITestResult.
  private static final int SUCCESS = 1;
  private static final int SKIP = 3;
  private static final int STARTED = 16;

  private TestNg() {}

  static Scope on(Hook hook, ThreadState state, Object self, Object[] arguments) throws ReflectiveOperationException {
    if (hook == Hook.TESTNG_TEST && (Integer) Reflect.get(arguments[0], "getStatus") != STARTED
        || hook == Hook.TESTNG_CONFIGURED) {
      finish(state, arguments[0]);
    } else if (state.inTest()) {
      return null;
    } else if (hook == Hook.TESTNG_INSTANCE) {
      return Scopes.prepare(state, ((Class<?>) Reflect.get(self, "getRealClass")).getName());
    } else if (hook == Hook.TESTNG_DATA) {
      Scope scope = scope(Scope.SET_UP, arguments[2]);
      return Scopes.prepares(scope.className + '#' + scope.method, Scopes.open(state, scope, null));
    } else if (Scopes.find(state, arguments[0]) == null) {
      start(state, arguments[0], hook == Hook.TESTNG_TEST);
    }
    return null;
  }

  private static Scope scope(int kind, Object method) throws ReflectiveOperationException {
    return new Scope(kind, type(method).getName(), Reflect.text(method, "getMethodName"));
  }

  private static Class<?> type(Object method) throws ReflectiveOperationException {
    Object testClass = Reflect.get(method, "getTestClass"); // The subclass, for an inherited method.
    return (Class<?>) Reflect.get(testClass == null ? method : testClass, "getRealClass");
  }

  private static void start(ThreadState state, Object result, boolean test) throws ReflectiveOperationException {
    Object method = Reflect.get(result, "getMethod");
    Scope scope = scope(test ? Scope.TEST : Scope.SET_UP, method);
    scope.key = result;
    scope.display = Reflect.text(result, "getName");
    if (test) {
      scope.legacy = scope.method + parameters((Object[]) Reflect.get(result, "getParameters"));
    }
    Scopes.open(state, scope, null);
    if (test) {
      return;
    }
    if (Reflect.is(method, "isBeforeMethodConfiguration")) {
      state.before.add(scope);
    } else if (Reflect.is(method, "isBeforeClassConfiguration") || Reflect.is(method, "isBeforeGroupsConfiguration")) {
      Scopes.prepares(scope.className, scope);
    } else if (Reflect.is(method, "isBeforeSuiteConfiguration") || Reflect.is(method, "isBeforeTestConfiguration")) {
      Scopes.prepares("", scope);
    }
  }

  /** Reports tell the rows of a data provider apart by toString, which is safe to call on few types. */
  private static String parameters(Object[] values) {
    if (values == null || values.length == 0) {
      return "";
    }
    StringBuilder text = new StringBuilder();
    for (Object value : values) {
      boolean plain =
          value == null
              || value instanceof String
              || value instanceof Boolean
              || value instanceof Character
              || value instanceof Number && value.getClass().getClassLoader() == null;
      text.append(text.length() == 0 ? "[" : ", ");
      text.append(plain ? String.valueOf(value) : value instanceof Enum ? ((Enum<?>) value).name() : "\0");
    }
    return text.append(']').toString();
  }

  private static void finish(ThreadState state, Object result) throws ReflectiveOperationException {
    Scope scope = Scopes.find(state, result);
    if (scope == null && state.top != null && state.top.key != null) {
      // Some versions announce the end with a copy of the result.
      Scope ended = scope(Scope.TEST, Reflect.get(result, "getMethod"));
      scope = state.top.method.equals(ended.method) && state.top.className.equals(ended.className) ? state.top : null;
    }
    if (scope != null) {
      int status = (Integer) Reflect.get(result, "getStatus");
      scope.outcome = status == SUCCESS ? Scope.PASSED : status == SKIP ? Scope.SKIPPED : Scope.FAILED;
      if (scope.outcome == Scope.FAILED) {
        Results.failed(state, scope, Reflect.get(result, "getThrowable"));
      }
      Scopes.close(state, scope);
    }
  }
}
