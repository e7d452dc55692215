package java.agentfl;

/** The methods by which test frameworks announce tests and set-up. */
enum Hook {
  PLATFORM_START(false, "executionStarted(", "org/junit/platform/launcher/core/ExecutionListenerAdapter"),
  PLATFORM_FINISH(false, "executionFinished(", "org/junit/platform/launcher/core/ExecutionListenerAdapter"),
  PLATFORM_SKIP(false, "executionSkipped(", "org/junit/platform/launcher/core/ExecutionListenerAdapter"),
  JUPITER_INSTANCE(
      true, "prepare(Lorg/junit/jupiter/", "org/junit/jupiter/engine/descriptor/TestMethodTestDescriptor"),

  JUNIT4_START(false, "fireTestStarted(", "org/junit/runner/notification/RunNotifier"),
  JUNIT4_FAILURE(false, "fireTestFailure(", "org/junit/runner/notification/RunNotifier"),
  JUNIT4_ASSUMPTION(false, "fireTestAssumptionFailed(", "org/junit/runner/notification/RunNotifier"),
  JUNIT4_IGNORE(false, "fireTestIgnored(", "org/junit/runner/notification/RunNotifier"),
  JUNIT4_FINISH(false, "fireTestFinished(", "org/junit/runner/notification/RunNotifier"),
  JUNIT4_CLASS(true, "run(Lorg/junit/runner/notification/RunNotifier;", "org/junit/runners/ParentRunner"),
  JUNIT4_RUNNER(true, "safeRunnerForClass(", "org/junit/runners/model/RunnerBuilder"),

  JUNIT3_START(false, "startTest(", "junit/framework/TestResult"),
  JUNIT3_ERROR(false, "addError(", "junit/framework/TestResult"),
  JUNIT3_FAILURE(false, "addFailure(", "junit/framework/TestResult"),
  JUNIT3_FINISH(false, "endTest(", "junit/framework/TestResult"),
  JUNIT3_SETUP(true, "run(", "junit/extensions/TestSetup"),
  JUNIT3_INSTANCE(true, "createTest(", "junit/framework/TestSuite"),

  TESTNG_TEST(
      false,
      "runTestListeners(Lorg/testng/ITestResult;Ljava/util/List;",
      "org/testng/internal/TestListenerHelper",
      "org/testng/internal/Invoker"),
  TESTNG_CONFIGURE(false, "beforeConfiguration(Lorg/testng/ITestResult;)", "org/testng/TestRunner$ConfigurationListener"),
  TESTNG_CONFIGURED(false, "onConfiguration", "org/testng/TestRunner$ConfigurationListener"),
  TESTNG_INSTANCE(true, "getDefaultInstance(", "org/testng/internal/ClassImpl"),
  TESTNG_DATA(
      true,
      "invokeDataProvider(",
      "org/testng/internal/invokers/MethodInvocationHelper",
      "org/testng/internal/MethodInvocationHelper"),

  // These also hand over what they return.
  CONTEXT_START(true, "loadContextInternal(", "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate"),
  CONTEXT_USE(true, "loadContext(", "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate");

  static final Hook[] ALL = values();

  /** Whether the method's end matters too. */
  final boolean around;

  /** The start of the method's name and descriptor. */
  final String method;

  private final String[] owners;

  Hook(boolean around, String method, String... owners) {
    this.around = around;
    this.method = method;
    this.owners = owners;
  }

  boolean givesContext() {
    return compareTo(CONTEXT_START) >= 0;
  }

  boolean isIn(String name) {
    for (String owner : owners) {
      if (owner.equals(name)) {
        return true;
      }
    }
    return false;
  }

  static boolean anyIn(String name) {
    for (Hook hook : ALL) {
      if (hook.isIn(name)) {
        return true;
      }
    }
    return false;
  }

  /** Handles a call. An around hook returns the scope that it entered, if any. */
  Scope fire(ThreadState state, Object self, Object[] arguments) throws ReflectiveOperationException {
    if (compareTo(JUNIT4_START) < 0) {
      return JUnitPlatform.on(this, state, self, arguments);
    }
    if (compareTo(JUNIT3_START) < 0) {
      return JUnit4.on(this, state, self, arguments[0]);
    }
    if (compareTo(TESTNG_TEST) < 0) {
      return JUnit3.on(this, state, self, arguments);
    }
    return givesContext() ? Contexts.on(this, state) : TestNg.on(this, state, self, arguments);
  }
}
