package java.agentfl;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a variable with its fields and first elements. As with a Value, none of the user's code runs. */
final class Shown {
  private static final int MAX_ELEMENTS = 5;
  private static final int MAX_FIELDS = 24;

  private Shown() {}

  static void add(Map<String, String> to, String name, Object value) {
    try {
      if (name.equals("class")) {
        addFields(to, "", (Class<?>) value, null);
        return;
      }
      if (!name.equals("this")) {
        to.put(name, text(value, true));
      }
      if (value != null && !(value instanceof Enum) || name.equals("this")) {
        for (Class<?> type = value.getClass(); isOwn(type); type = type.getSuperclass()) {
          addFields(to, name + '.', type, value);
        }
      }
    } catch (IllegalAccessException | RuntimeException | LinkageError | StackOverflowError unreadable) {
      // A module may hide fields, and another thread may change a collection.
    }
  }

  private static boolean isOwn(Class<?> type) {
    String name = type.getName();
    return type.getClassLoader() != null && !type.isArray() && !name.contains("$$Lambda") && !name.contains("$Proxy");
  }

  /** With no object, it adds the static ones. */
  private static void addFields(Map<String, String> to, String prefix, Class<?> type, Object of) throws IllegalAccessException {
    int room = Transformer.inProject(type.getName().replace('.', '/')) ? MAX_FIELDS : 0;
    for (Field field : room == 0 ? new Field[0] : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) == (of == null) && !field.isSynthetic() && room-- > 0) {
        field.setAccessible(true);
        to.putIfAbsent(prefix + field.getName(), text(field.get(of), true));
      }
    }
  }

  private static String text(Object value, boolean opened) {
    String type = value == null ? "" : value.getClass().getName();
    if (value instanceof Optional) {
      return ((Optional<?>) value).isPresent() ? "Optional[" + text(((Optional<?>) value).get(), opened) + ']' : "Optional.empty";
    }
    if (type.startsWith("java.math.Big") || type.equals("java.util.UUID") || type.startsWith("java.time.") && type.lastIndexOf('.') == "java.time".length()
        && !(value instanceof Enum) && !type.contains("$")) {
      String text = value.toString();
      return text.length() > Value.MAX_CHARS ? text.substring(0, Value.MAX_CHARS) + "..." : text;
    }
    Value summary = new Value();
    summary.set(value instanceof StringBuilder || value instanceof StringBuffer ? value.toString() : value);
    boolean array = value != null && value.getClass().isArray();
    if (!opened || !array && !Value.PLAIN.contains(type)) {
      return summary.text();
    }
    List<String> elements = new ArrayList<>();
    int size = array ? Array.getLength(value) : value instanceof Map ? ((Map<?, ?>) value).size() : ((Collection<?>) value).size();
    Iterator<?> each = array ? null : value instanceof Map ? ((Map<?, ?>) value).entrySet().iterator() : ((Collection<?>) value).iterator();
    for (int i = 0; i < size && i < MAX_ELEMENTS; i++) {
      Object element = array ? Array.get(value, i) : each.next();
      elements.add(value instanceof Map
          ? text(((Map.Entry<?, ?>) element).getKey(), false) + ": " + text(((Map.Entry<?, ?>) element).getValue(), false)
          : text(element, false));
    }
    if (size > MAX_ELEMENTS) {
      elements.add("... " + (size - MAX_ELEMENTS) + " more");
    }
    return value instanceof Map ? '{' + String.join(", ", elements) + '}' : '[' + String.join(", ", elements) + ']';
  }
}
