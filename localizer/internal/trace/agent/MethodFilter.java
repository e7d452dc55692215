package java.agentfl;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Chooses JUnit 4's tests by their methods. Its Filter is a class, which only generated code can extend from here. */
final class MethodFilter extends ClassLoader implements Predicate<Object> {
  private static final String NAME = "agentfl/Filter";
  private static final String FILTER = "org/junit/runner/manipulation/Filter";
  private static final String PREDICATE = "java/util/function/Predicate";

  private final Set<String> methods;

  private MethodFilter(Set<String> methods, ClassLoader framework) {
    super(framework);
    this.methods = methods;
  }

  static Object of(Set<String> methods, ClassLoader framework) throws ReflectiveOperationException {
    byte[] bytes = generate();
    return new MethodFilter(methods, framework).defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
  }

  @Override
  public boolean test(Object description) {
    try {
      for (Object child : (List<?>) Reflect.get(description, "getChildren")) {
        if (test(child)) {
          return true;
        }
      }
      return methods.contains(JUnit4.methodOf(Reflect.text(description, "getDisplayName")));
    } catch (ReflectiveOperationException unknown) {
      return true;
    }
  }

  /** The filter asks its own class loader. */
  private static byte[] generate() {
    ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    out.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, NAME, null, FILTER, null);
    MethodVisitor code = out.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, FILTER, "<init>", "()V", false);
    end(code, Opcodes.RETURN);
    code = out.visitMethod(Opcodes.ACC_PUBLIC, "describe", "()Ljava/lang/String;", null, null);
    code.visitLdcInsn("chosen methods");
    end(code, Opcodes.ARETURN);
    code = out.visitMethod(Opcodes.ACC_PUBLIC, "shouldRun", "(Lorg/junit/runner/Description;)Z", null, null);
    code.visitLdcInsn(org.objectweb.asm.Type.getObjectType(NAME));
    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/lang/Class", "getClassLoader", "()Ljava/lang/ClassLoader;", false);
    code.visitVarInsn(Opcodes.ALOAD, 1);
    code.visitMethodInsn(Opcodes.INVOKEINTERFACE, PREDICATE, "test", "(Ljava/lang/Object;)Z", true);
    end(code, Opcodes.IRETURN);
    return out.toByteArray();
  }

  private static void end(MethodVisitor code, int opcode) {
    code.visitInsn(opcode);
    code.visitMaxs(0, 0);
  }
}
