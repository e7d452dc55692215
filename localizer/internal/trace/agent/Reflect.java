package java.agentfl;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls getters of the frameworks, whose classes the boot loader cannot link to. */
final class Reflect {
  private static final ClassValue<Map<String, Method>> GETTERS =
      new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Reflect() {}

  static Object get(Object target, String name) throws ReflectiveOperationException {
    Map<String, Method> getters = GETTERS.get(target.getClass());
    Method getter = getters.get(name);
    if (getter == null) {
      getter = find(target.getClass(), name);
      if (getter == null) {
        getter = findHidden(target.getClass(), name);
      }
      getters.put(name, getter);
    }
    return getter.invoke(target);
  }

  static String text(Object target, String name) throws ReflectiveOperationException {
    Object text = get(target, name);
    return text == null ? "" : text.toString();
  }

  static boolean is(Object target, String name) throws ReflectiveOperationException {
    return (Boolean) get(target, name);
  }

  /** Before JUnit 4.7, a runner's getTestClass is protected. */
  private static Method findHidden(Class<?> type, String name) throws NoSuchMethodException {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == 0) {
          method.setAccessible(true);
          return method;
        }
      }
    }
    throw new NoSuchMethodException(type.getName() + '.' + name);
  }

  /** Finds the most general declaration, which is the one that a module exports. */
  private static Method find(Class<?> type, String name) {
    Method found = type.getSuperclass() == null ? null : find(type.getSuperclass(), name);
    for (Class<?> implemented : type.getInterfaces()) {
      found = found != null ? found : find(implemented, name);
    }
    if (found != null || !Modifier.isPublic(type.getModifiers())) {
      return found;
    }
    try {
      return type.getMethod(name);
    } catch (NoSuchMethodException elsewhere) {
      return null;
    }
  }
}
