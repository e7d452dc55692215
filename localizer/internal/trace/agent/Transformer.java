package java.agentfl;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Picks the classes to change: the project's, and the few where a framework announces tests. */
final class Transformer implements ClassFileTransformer {
  private static final String UNTRACED = "Classes were not traced, because ";

  static final String[] GENERATED = {"$$", "$MockitoMock$", "$ByteBuddy$", "$HibernateProxy"};

  /** Is in the name of a class that Kotlin copied out of an inline function, with the caller's lambda in it. */
  private static final String INLINED = "$$inlined$";

  /** The project's top-level classes, by internal name. Filled before the first transformation. */
  static final Set<String> CLASSES = new HashSet<>();

  /** The project's classes that have their probes, or a warning. */
  private static final Set<String> SETTLED = ConcurrentHashMap.newKeySet();

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (loader == null || name == null) {
      return Loads.opensFiles(name) ? Loads.insert(bytes) : null;
    }
    boolean project = Agent.outputs == null ? inProject(name) : Agent.outputs.loads(name, domain);
    boolean framework =
        (name.startsWith("org/junit/") || name.startsWith("junit/") || name.startsWith("org/testng/")
                || name.startsWith("org/springframework/test/"))
            && Hook.anyIn(name);
    if (!project && !framework) {
      return null;
    }
    try {
      if (!seesAgent(loader)) {
        leaveOut(name, "their class loader hides the tracer");
        return null;
      }
      byte[] changed = project && Target.any(Watch.TARGETS, name, 0) && !ClassProbes.refersTo(bytes, WatchProbes.WATCH)
          ? WatchProbes.insert(bytes) : null;
      if (project && (Agent.lines || !Branch.TARGETS.isEmpty())) {
        byte[] probed = ClassProbes.insert(changed == null ? bytes : changed, Origin.of(loader, name, domain));
        changed = probed == null ? changed : probed;
      }
      changed = framework ? HookProbes.insert(changed == null ? bytes : changed) : changed;
      SETTLED.add(name);
      if (project && redefined == null) {
        Loads.note(Loads.CLASS, name.replace('/', '.'));
      }
      return changed;
    } catch (RuntimeException | LinkageError e) {
      String cause = String.valueOf(e.getMessage());
      leaveOut(
          name,
          cause.startsWith("Unsupported class file major version")
              ? "they are compiled for Java " + (bytes[7] - 44)
                  + ", which is newer than this tracer knows (update agentfl-lsp)"
              : "they could not be instrumented (" + e + ")");
      return null;
    }
  }

  private static void leaveOut(String name, String cause) {
    Log.warn(UNTRACED + cause, name);
    if (inProject(name)) {
      Log.untraced(name);
    }
    SETTLED.add(name);
  }

  /**
   * Reports the classes that never came through here: those of the boot class path, and those loaded
   * before the tracer started, during a transformation, or with the stack full.
   */
  static void reportMissed() {
    for (Class<?> loaded : Agent.jvm.getAllLoadedClasses()) {
      String name = loaded.getName().replace('.', '/');
      if (inProject(name) && !SETTLED.contains(name)) {
        leaveOut(name, "the JVM loaded them out of the tracer's reach, as at its start or from the boot class path");
      }
    }
  }

  static boolean inProject(String name) {
    if (Agent.outputs != null) {
      return Agent.outputs.holds(name);
    }
    if (CLASSES.contains(name)) {
      return true;
    }
    for (int end = name.indexOf('$'); end >= 0; end = name.indexOf('$', end + 1)) {
      if (CLASSES.contains(name.substring(0, end))) {
        for (String mark : GENERATED) {
          if (name.replace(INLINED, "$").indexOf(mark, end) >= 0) {
            return false;
          }
        }
        return true;
      }
    }
    return false;
  }

  /** A sandbox may allow only some classes of java.*. */
  private static boolean seesAgent(ClassLoader loader) {
    try {
      return Class.forName("java.agentfl.Probes", false, loader) == Probes.class;
    } catch (ClassNotFoundException | SecurityException hidden) {
      return false;
    }
  }
}
