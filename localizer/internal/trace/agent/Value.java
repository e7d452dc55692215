package java.agentfl;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A summary of a value. Making one runs none of the user's code, and it keeps no reference to the
 * value, whose collection a test may be waiting for.
 */
final class Value {
  // The kinds, beside the descriptor letters of the primitives.
  static final char NONE = 0;
  private static final char NULL = 'n';
  private static final char STRING = 's';
  private static final char ENUM = 'e';
  private static final char ARRAY = 'a';
  private static final char SIZED = 'c';
  private static final char OBJECT = 'o';

  static final int MAX_CHARS = 60;

  /** Classes whose size() reads a field. Views and wrappers might ask a class of the user's. */
  static final Set<String> PLAIN = new HashSet<>();

  static {
    String names =
        "ArrayList LinkedList ArrayDeque PriorityQueue HashSet LinkedHashSet HashMap LinkedHashMap TreeMap"
            + " EnumMap IdentityHashMap RegularEnumSet Arrays$ArrayList Collections$EmptyList"
            + " Collections$EmptySet Collections$EmptyMap Collections$SingletonList Collections$SingletonSet"
            + " Collections$SingletonMap ImmutableCollections$List12 ImmutableCollections$ListN"
            + " ImmutableCollections$Set12 ImmutableCollections$SetN ImmutableCollections$Map1"
            + " ImmutableCollections$MapN concurrent.ConcurrentHashMap concurrent.CopyOnWriteArrayList";
    for (String name : names.split(" ")) {
      PLAIN.add("java.util." + name);
    }
  }

  private char kind;
  private long bits;
  private String type = "";
  private String constant = "";
  private char[] chars;

  void set(char newKind, long newBits) {
    kind = newKind;
    bits = newBits;
  }

  void set(Object value) {
    if (value == null) {
      kind = NULL;
    } else if (value instanceof String) {
      String string = (String) value;
      if (chars == null) {
        chars = new char[MAX_CHARS];
      }
      string.getChars(0, Math.min(string.length(), MAX_CHARS), chars, 0);
      set(STRING, string.length());
    } else if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte) {
      set('J', ((Number) value).longValue());
    } else if (value instanceof Double || value instanceof Float) {
      set(value instanceof Float ? 'F' : 'D', Double.doubleToRawLongBits(((Number) value).doubleValue()));
    } else if (value instanceof Boolean) {
      set('Z', (Boolean) value ? 1 : 0);
    } else if (value instanceof Character) {
      set('C', (Character) value);
    } else if (value instanceof Enum) {
      type = ((Enum<?>) value).getDeclaringClass().getName();
      constant = ((Enum<?>) value).name();
      kind = ENUM;
    } else {
      setObject(value);
    }
  }

  private void setObject(Object value) {
    type = value.getClass().getName();
    if (value.getClass().isArray()) {
      set(ARRAY, Array.getLength(value));
    } else if (PLAIN.contains(type)) {
      type = value instanceof List ? "List" : value instanceof Set ? "Set" : value instanceof Map ? "Map" : "Queue";
      set(SIZED, value instanceof Map ? ((Map<?, ?>) value).size() : ((Collection<?>) value).size());
    } else {
      kind = OBJECT;
    }
  }

  String typeName() {
    return type;
  }

  /** Writes the value as a reader would. */
  String text() {
    switch (kind) {
      case NONE:
        return "";
      case NULL:
        return "null";
      case 'Z':
        return bits == 0 ? "false" : "true";
      case 'C':
        return quote(new char[] {(char) bits}, 1, '\'');
      case 'F':
        return Float.toString((float) Double.longBitsToDouble(bits));
      case 'D':
        return Double.toString(Double.longBitsToDouble(bits));
      case STRING:
        String start = chars == null ? "" : quote(chars, (int) Math.min(bits, MAX_CHARS), '"');
        return bits <= MAX_CHARS ? start : start + "...(length " + bits + ")";
      case ENUM:
        return simple(type) + '.' + constant;
      case ARRAY:
        return array();
      case SIZED:
        return type + "(size " + bits + ")";
      case OBJECT:
        return simple(type);
      default:
        return Long.toString(bits);
    }
  }

  private String array() {
    int dimensions = type.lastIndexOf('[') + 1;
    if (dimensions == 0) {
      return "array"; // Its thread has moved on to another value.
    }
    String element = org.objectweb.asm.Type.getType(type.substring(dimensions)).getClassName();
    StringBuilder text = new StringBuilder(simple(element)).append('[').append(bits).append(']');
    for (int i = 1; i < dimensions; i++) {
      text.append("[]");
    }
    return text.toString();
  }

  /** Drops the package, and the parts of generated names that differ from run to run. */
  private static String simple(String name) {
    if (name.contains("$$Lambda")) {
      return "lambda";
    }
    String simple = name.substring(name.lastIndexOf('.') + 1);
    for (String mark : Transformer.GENERATED) {
      if (simple.indexOf(mark) > 0) {
        simple = simple.substring(0, simple.indexOf(mark));
      }
    }
    int dollar = simple.lastIndexOf('$');
    boolean member = dollar > 0 && dollar + 1 < simple.length() && !Character.isDigit(simple.charAt(dollar + 1));
    return member ? simple.substring(dollar + 1) : simple;
  }

  private static String quote(char[] text, int length, char quote) {
    StringBuilder out = new StringBuilder().append(quote);
    for (int i = 0; i < length; i++) {
      char c = text[i];
      int escape = "\n\r\t\\".indexOf(c);
      if (escape >= 0 || c == quote) {
        out.append('\\').append(escape >= 0 ? "nrt\\".charAt(escape) : c);
      } else if (i + 1 < length && Character.isSurrogatePair(c, text[i + 1])) {
        out.append(c).append(text[++i]);
      } else if (Character.isISOControl(c) || Character.isSurrogate(c) || Character.getType(c) == Character.FORMAT) {
        out.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
      } else {
        out.append(c);
      }
    }
    return out.append(quote).toString();
  }
}
