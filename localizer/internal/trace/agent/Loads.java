package java.agentfl;

import java.io.File;
import java.lang.instrument.UnmodifiableClassException;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Notes which of the project's resources and classes each scope loads. */
final class Loads {
  static final int FILE = 0;
  static final int CLASS = 1;

  /** The names, without folders, of the project's resources. Filled before the first transformation. */
  static final Set<String> NAMES = new HashSet<>();

  /** Between them, these two open every file that is read as a stream or a channel. */
  private static final String STREAM = "java/io/FileInputStream";

  private static final String CHANNEL = "sun/nio/ch/FileChannelImpl";

  /** What was loaded while no scope was at work. Guarded by Log.LOCK. */
  private static final Set<String> UNOWNED = new HashSet<>();

  private static volatile boolean watching;

  private Loads() {}

  /** Starts to watch files. A JVM that runs no tests never gets here, and so pays nothing. */
  static void watch() {
    if (Agent.outputs == null ? NAMES.isEmpty() : Agent.detail == null) {
      return;
    }
    watching = true;
    try {
      Agent.jvm.retransformClasses(jdkClass(STREAM), jdkClass(CHANNEL));
    } catch (ClassNotFoundException | UnmodifiableClassException | RuntimeException | LinkageError e) {
      Log.warn("The resources that tests read are not known, because this JDK opens files in another way (" + e + ")", STREAM);
    }
  }

  private static Class<?> jdkClass(String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, null);
  }

  static boolean opensFiles(String name) {
    return watching && (STREAM.equals(name) || CHANNEL.equals(name));
  }

  /** Has the method "open" report its path, which in both classes is in the second slot. */
  static byte[] insert(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor out = super.visitMethod(access, name, descriptor, signature, thrown);
            String start = (access & Opcodes.ACC_STATIC) == 0 ? "(Ljava/lang/String;" : "(Ljava/io/FileDescriptor;Ljava/lang/String;";
            return name.equals("open") && descriptor.startsWith(start) ? new Opening(out) : out;
          }
        },
        0);
    return writer.toByteArray();
  }

  private static final class Opening extends MethodVisitor {
    Opening(MethodVisitor out) {
      super(Opcodes.ASM9, out);
    }

    @Override
    public void visitCode() {
      mv.visitCode();
      mv.visitVarInsn(Opcodes.ALOAD, 1);
      Code.call(mv, "opening", "(Ljava/lang/String;)V");
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      mv.visitMaxs(Math.max(maxStack, 1), maxLocals);
    }
  }

  static void opening(String path) {
    if (path == null) {
      return;
    }
    String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf(File.separatorChar)) + 1);
    if (Agent.outputs == null ? NAMES.contains(name) : Agent.outputs.mayBeResource(path)) {
      note(FILE, path);
    }
  }

  static void note(int kind, String name) {
    ThreadState state = ThreadState.current();
    if (Agent.detail == null) {
      return;
    }
    Scope scope = state.scope() == null ? Scopes.only : state.scope();
    synchronized (Log.LOCK) {
      if (scope != null && scope.loaded == null) {
        scope.loaded = new HashSet<>();
      }
      if ((scope == null ? UNOWNED : scope.loaded).add(name)) {
        Log.loaded(scope, kind, name);
      }
    }
  }
}
