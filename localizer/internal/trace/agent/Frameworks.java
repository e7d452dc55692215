package java.agentfl;

import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs a class's tests through its framework's public API, with no listener of the build's. */
final class Frameworks {
  private static final String LAUNCHER = "org.junit.platform.launcher.";

  private final ClassLoader loader;

  Frameworks(ClassLoader loader) {
    this.loader = loader;
  }

  /** Runs the methods of these names with all their rows, or with no names all of the class. */
  void run(Class<?> test, Set<String> methods) throws ReflectiveOperationException {
    if (has(LAUNCHER + "core.LauncherFactory") && platform(test, methods)) {
      return;
    }
    if (has("org.testng.TestNG") && isTestNg(test)) {
      testNg(test, methods);
    } else if (has("org.junit.runner.JUnitCore")) {
      junit4(test, methods);
    } else {
      junit3(test);
    }
  }

  /** Tells whether an engine found tests. */
  private boolean platform(Class<?> test, Set<String> methods) throws ReflectiveOperationException {
    Object builder = call(type(LAUNCHER + "core.LauncherDiscoveryRequestBuilder"), "request");
    call(builder, "selectors", Collections.singletonList(call(type("org.junit.platform.engine.discovery.DiscoverySelectors"), "selectClass", test)));
    call(builder, "configurationParameter", "junit.jupiter.execution.parallel.enabled", "false");
    if (!methods.isEmpty()) {
      Class<?> filter = type(LAUNCHER + "PostDiscoveryFilter");
      Object filters = Array.newInstance(filter, 1);
      Array.set(filters, 0, Proxy.newProxyInstance(filter.getClassLoader(), new Class<?>[] {filter}, new PlatformFilter(methods)));
      call(builder, "filters", filters);
    }
    Object launcher = call(type(LAUNCHER + "core.LauncherFactory"), "create");
    Class<?> api = type(LAUNCHER + "Launcher");
    Object listeners = Array.newInstance(type(LAUNCHER + "TestExecutionListener"), 0);
    int before = Scopes.outcomes;
    api.getMethod("execute", type(LAUNCHER + "LauncherDiscoveryRequest"), listeners.getClass()).invoke(launcher, call(builder, "build"), listeners);
    return Scopes.outcomes > before;
  }

  private final class PlatformFilter implements InvocationHandler {
    private final Set<String> methods;

    PlatformFilter(Set<String> methods) {
      this.methods = methods;
    }

    @Override
    public Object invoke(Object proxy, Method called, Object[] arguments) throws ReflectiveOperationException {
      if (!called.getName().equals("apply")) {
        return called.invoke(this, arguments);
      }
      Object source = ((Optional<?>) Reflect.get(arguments[0], "getSource")).orElse(null);
      boolean wanted = source == null || !source.getClass().getName().endsWith(".MethodSource")
          || methods.contains(Reflect.text(source, "getMethodName"));
      return call(type("org.junit.platform.engine.FilterResult"), "includedIf", wanted);
    }
  }

  private void junit4(Class<?> test, Set<String> methods) throws ReflectiveOperationException {
    Object request = call(type("org.junit.runner.Request"), "aClass", test);
    if (!methods.isEmpty()) {
      request = call(request, "filterWith", MethodFilter.of(methods, type("org.junit.runner.Request").getClassLoader()));
    }
    call(make("org.junit.runner.JUnitCore"), "run", request);
  }

  private void junit3(Class<?> test) throws ReflectiveOperationException {
    Object suite;
    try {
      suite = test.getMethod("suite").invoke(null);
    } catch (NoSuchMethodException none) {
      suite = make("junit.framework.TestSuite", test);
    }
    Object result = make("junit.framework.TestResult");
    type("junit.framework.Test").getMethod("run", result.getClass()).invoke(suite, result);
  }

  private boolean isTestNg(Class<?> test) throws ClassNotFoundException {
    Class<? extends Annotation> mark = type("org.testng.annotations.Test").asSubclass(Annotation.class);
    for (Method method : test.getMethods()) {
      if (method.isAnnotationPresent(mark) || method.getDeclaringClass().isAnnotationPresent(mark)) {
        return true;
      }
    }
    return false;
  }

  private void testNg(Class<?> test, Set<String> methods) throws ReflectiveOperationException {
    Object suite = make("org.testng.xml.XmlSuite");
    Object xmlClass = make("org.testng.xml.XmlClass", test);
    List<Object> included = new ArrayList<>();
    for (String method : methods) {
      included.add(make("org.testng.xml.XmlInclude", method));
    }
    call(xmlClass, "setIncludedMethods", included);
    call(make("org.testng.xml.XmlTest", suite), "setXmlClasses", Collections.singletonList(xmlClass));
    Object testNg = make("org.testng.TestNG", false);
    call(testNg, "setXmlSuites", Collections.singletonList(suite));
    call(testNg, "run");
  }

  private boolean has(String name) {
    return loader.getResource(name.replace('.', '/') + ".class") != null;
  }

  private Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(name, false, loader);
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
