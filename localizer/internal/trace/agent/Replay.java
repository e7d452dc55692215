package java.agentfl;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;

/** Runs one test again through its framework's public API, with no listener of the build's. */
final class Replay {
  private static final String LAUNCHER = "org.junit.platform.launcher.";

  final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();

  private final Hook start;
  private final ClassLoader framework;
  private final Object test;
  private final Object detail;

  /** The meaning of test and detail depends on the hook that announced the test. */
  Replay(Hook start, Object frameworkObject, Object test, Object detail) {
    this.start = start;
    this.framework = frameworkObject.getClass().getClassLoader();
    this.test = test;
    this.detail = detail;
  }

  boolean passes() throws ReflectiveOperationException {
    switch (start) {
      case PLATFORM_START:
        return platform((String) test);
      case JUNIT4_START:
        return junit4(Class.forName((String) test, false, contextLoader), detail);
      case JUNIT3_START:
        return junit3((Class<?>) test, (String) detail);
      default:
        return testNg((Class<?>) test, (String) detail);
    }
  }

  private boolean platform(String uniqueId) throws ReflectiveOperationException {
    Object selector = call(type("org.junit.platform.engine.discovery.DiscoverySelectors"), "selectUniqueId", uniqueId);
    Object request = call(type(LAUNCHER + "core.LauncherDiscoveryRequestBuilder"), "request");
    call(request, "selectors", Collections.singletonList(selector));
    call(request, "configurationParameter", "junit.jupiter.execution.parallel.enabled", "false");
    Object config = call(type(LAUNCHER + "core.LauncherConfig"), "builder");
    call(config, "enableTestExecutionListenerAutoRegistration", false);
    Object launcher = call(type(LAUNCHER + "core.LauncherFactory"), "create", call(config, "build"));
    Object listener = make(LAUNCHER + "listeners.SummaryGeneratingListener");
    Object listeners = Array.newInstance(type(LAUNCHER + "TestExecutionListener"), 1);
    Array.set(listeners, 0, listener);
    type(LAUNCHER + "Launcher")
        .getMethod("execute", type(LAUNCHER + "LauncherDiscoveryRequest"), listeners.getClass())
        .invoke(launcher, call(request, "build"), listeners);
    Object summary = Reflect.get(listener, "getSummary");
    return (Long) Reflect.get(summary, "getTestsSucceededCount") > 0
        && (Long) Reflect.get(summary, "getTotalFailureCount") == 0;
  }

  private boolean junit4(Class<?> testClass, Object description) throws ReflectiveOperationException {
    Object request = call(call(type("org.junit.runner.Request"), "aClass", testClass), "filterWith", description);
    Object result = call(make("org.junit.runner.JUnitCore"), "run", request);
    return Reflect.is(result, "wasSuccessful") && (Integer) Reflect.get(result, "getRunCount") > 0;
  }

  private boolean junit3(Class<?> testClass, String name) throws ReflectiveOperationException {
    Object result = make("junit.framework.TestResult");
    Object instance = call(type("junit.framework.TestSuite"), "createTest", testClass, name);
    type("junit.framework.Test").getMethod("run", result.getClass()).invoke(instance, result);
    return Reflect.is(result, "wasSuccessful");
  }

  /** Runs all rows of the method. */
  private boolean testNg(Class<?> testClass, String method) throws ReflectiveOperationException {
    Object suite = make("org.testng.xml.XmlSuite");
    Object xmlClass = make("org.testng.xml.XmlClass", testClass);
    call(xmlClass, "setIncludedMethods", Collections.singletonList(make("org.testng.xml.XmlInclude", method)));
    call(make("org.testng.xml.XmlTest", suite), "setXmlClasses", Collections.singletonList(xmlClass));
    Object testNg = make("org.testng.TestNG", false);
    Object listener = make("org.testng.TestListenerAdapter");
    testNg.getClass().getMethod("addListener", type("org.testng.ITestNGListener")).invoke(testNg, listener);
    call(testNg, "setXmlSuites", Collections.singletonList(suite));
    call(testNg, "run");
    return !((List<?>) call(listener, "getPassedTests")).isEmpty()
        && ((List<?>) call(listener, "getFailedTests")).isEmpty()
        && ((List<?>) call(listener, "getSkippedTests")).isEmpty();
  }

  private Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(name, false, framework);
  }

  private Object make(String name, Object... arguments) throws ReflectiveOperationException {
    for (Constructor<?> constructor : type(name).getConstructors()) {
      if (takes(constructor.getParameterTypes(), arguments)) {
        return constructor.newInstance(arguments);
      }
    }
    throw new NoSuchMethodException(name);
  }

  /** Calls a public method; a static one if target is a class. */
  private static Object call(Object target, String name, Object... arguments) throws ReflectiveOperationException {
    Class<?> type = target instanceof Class ? (Class<?>) target : target.getClass();
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name) && takes(method.getParameterTypes(), arguments)) {
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(type.getName() + '.' + name);
  }

  private static boolean takes(Class<?>[] parameters, Object[] arguments) {
    boolean fits = parameters.length == arguments.length;
    for (int i = 0; fits && i < parameters.length; i++) {
      fits = (parameters[i] == boolean.class ? Boolean.class : parameters[i]).isInstance(arguments[i]);
    }
    return fits;
  }
}
