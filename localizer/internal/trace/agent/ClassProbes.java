package java.agentfl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Puts probes into the methods of a project class. It adds no field and no method. */
final class ClassProbes extends ClassVisitor {
  private static final int CONSTANT_CLASS = 7;

  /** Experiments load the same classes again and again. */
  private static final Map<String, byte[]> MADE = new ConcurrentHashMap<>();

  private final List<Site> sites = new ArrayList<>();

  /** Methods that have no room for the lines of their calls, and those that have none for any probe. */
  private final Set<String> large;

  private final Set<String> tooLarge;
  private final String origin;
  private final int[] maxLocals;
  private final int firstId;
  private int index = -1;
  private String owner;
  private String source = "";
  private boolean frames;
  private KotlinJumps compilerJumps;

  private ClassProbes(ClassWriter out, String origin, int[] maxLocals, int firstId, Set<String> large, Set<String> tooLarge) {
    super(Opcodes.ASM9, out);
    this.origin = origin;
    this.maxLocals = maxLocals;
    this.firstId = firstId;
    this.large = large;
    this.tooLarge = tooLarge;
  }

  /** Returns the class with probes, or null if it needs none. */
  static byte[] insert(byte[] bytes, String origin) {
    ClassReader reader = new ClassReader(bytes);
    char[] buffer = new char[reader.getMaxStringLength()];
    if ((reader.getAccess() & Opcodes.ACC_SYNTHETIC) != 0 || refersTo(bytes, Code.PROBES)) {
      return null;
    }
    int[] maxLocals = maxLocals(reader, buffer);
    String key = reader.getClassName() + ' ' + origin + ' ' + bytes.length + ' ' + Arrays.hashCode(bytes);
    if (MADE.containsKey(key)) {
      return MADE.get(key);
    }
    int firstId = Site.reserve(key, maxLocals.length);
    Set<String> large = new HashSet<>();
    Set<String> tooLarge = new HashSet<>();
    while (true) {
      ClassWriter writer = new ClassWriter(reader, 0);
      ClassProbes probes = new ClassProbes(writer, origin, maxLocals, firstId, large, tooLarge);
      probes.compilerJumps = Branch.TARGETS.isEmpty() ? null : KotlinJumps.in(reader);
      reader.accept(probes, ClassReader.EXPAND_FRAMES);
      try {
        byte[] changed = writer.toByteArray();
        Site.publish(probes.sites);
        if (!Branch.TARGETS.isEmpty()) {
          MADE.put(key, changed);
        }
        return changed;
      } catch (MethodTooLargeException e) {
        String method = e.getMethodName() + e.getDescriptor();
        if (Agent.detail != null && large.add(method)) {
          continue;
        }
        if (!tooLarge.add(method)) {
          throw e;
        }
        Log.warn("Methods were not traced, because probes would make them too large for the JVM", e.getClassName() + '.' + e.getMethodName());
        Log.untraced(e.getClassName());
      }
    }
  }

  /** Mocking tools may redefine a class from bytes that have been through here. */
  static boolean refersTo(byte[] bytes, String probes) {
    ClassReader reader = new ClassReader(bytes);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      int at = reader.getItem(i);
      if (at > 0 && reader.readByte(at - 1) == CONSTANT_CLASS && probes.equals(reader.readUTF8(at, buffer))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Reads each method's max_locals, which ASM tells only after the code. Our locals go above it, so
   * the method's own keep their numbers, which show in the messages of NullPointerExceptions.
   */
  private static int[] maxLocals(ClassReader reader, char[] buffer) {
    int at = reader.header + 6;
    at += 2 + 2 * reader.readUnsignedShort(at);
    int[] locals = null;
    for (int table = 0; table < 2; table++) { // Fields, then methods.
      locals = new int[reader.readUnsignedShort(at)];
      at += 2;
      for (int member = 0; member < locals.length; member++) {
        int attributes = reader.readUnsignedShort(at + 6);
        for (at += 8; attributes > 0; attributes--) {
          if ("Code".equals(reader.readUTF8(at, buffer))) {
            locals[member] = reader.readUnsignedShort(at + 8);
          }
          at += 6 + reader.readInt(at + 2);
        }
      }
    }
    return locals;
  }

  @Override
  public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
    owner = name;
    frames = (version & 0xFFFF) >= Opcodes.V1_6;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public void visitSource(String file, String debug) {
    source = file == null ? "" : file;
    super.visitSource(file, debug);
  }

  @Override
  public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
    index++;
    MethodVisitor out = super.visitMethod(access, name, descriptor, signature, thrown);
    if (holdsNoSource(access, name, descriptor)
        || (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0
        || !tooLarge.isEmpty() && tooLarge.contains(name + descriptor)) {
      return out;
    }
    Site site = new Site(firstId + index, owner, name, descriptor, source, origin);
    sites.add(site);
    if (name.equals("<clinit>") && Agent.lines && !Stepping.on) {
      out = new HookProbes.Initializer(out, frames, site.id);
    }
    if (Agent.detail != null) {
      boolean callLines = large.isEmpty() || !large.contains(name + descriptor);
      out = new CallProbes(out, frames, site, (access & Opcodes.ACC_STATIC) != 0, maxLocals[index], callLines);
    }
    if (!Branch.TARGETS.isEmpty()) {
      out = new BranchProbes(out, site, compilerJumps.of(name, descriptor));
    }
    return Agent.lines ? new LineProbes(out, site, maxLocals[index]) : out;
  }

  /**
   * Knows the plumbing of compilers and tools, and advice that AspectJ inlined, whose lines are of
   * another file. Any other synthetic method may be a lambda, a body that a weaver moved, or
   * the default values of parameters.
   */
  private static boolean holdsNoSource(int access, String name, String descriptor) {
    return (access & Opcodes.ACC_SYNTHETIC) != 0
        && ((access & Opcodes.ACC_BRIDGE) != 0
            || name.equals("<init>") && !KotlinJumps.fillsDefaults(name, descriptor)
            || name.startsWith("$")
            || name.startsWith("access$")
            || name.startsWith("ajc$")
            || name.endsWith("$advice"));
  }
}
