package java.agentfl;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes a framework's class report to the tracer, so that no listener need be on the class path. */
final class HookProbes extends ClassVisitor {
  private String owner;
  private boolean frames;

  private HookProbes(ClassWriter out) {
    super(Opcodes.ASM9, out);
  }

  static byte[] insert(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new HookProbes(writer), ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  @Override
  public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
    owner = name;
    frames = (version & 0xFFFF) >= Opcodes.V1_6;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
    MethodVisitor out = super.visitMethod(access, name, descriptor, signature, thrown);
    for (Hook hook : Hook.ALL) {
      if (hook.isIn(owner) && (name + descriptor).startsWith(hook.method)) {
        return hook.around ? around(out, hook, access, descriptor) : atStart(out, hook, access, descriptor);
      }
    }
    return out;
  }

  private static MethodVisitor atStart(MethodVisitor out, Hook hook, int access, String descriptor) {
    return new MethodVisitor(Opcodes.ASM9, out) {
      @Override
      public void visitCode() {
        mv.visitCode();
        fire(mv, hook, access, descriptor);
      }

      @Override
      public void visitMaxs(int maxStack, int maxLocals) {
        mv.visitMaxs(maxStack + Code.STACK, maxLocals);
      }
    };
  }

  private MethodVisitor around(MethodVisitor out, Hook hook, int access, String descriptor) {
    return new Scoped(out, frames) {
      @Override
      void begin() {
        fire(mv, hook, access, descriptor);
      }

      @Override
      void returning(int opcode) {
        if (hook.givesContext() && opcode == Opcodes.ARETURN) {
          mv.visitInsn(Opcodes.DUP);
          Code.push(mv, hook.ordinal());
          Code.call(mv, "gives", "(Ljava/lang/Object;I)V");
        }
        super.returning(opcode);
      }
    };
  }

  /** Passes "this" and the arguments that are objects. */
  private static void fire(MethodVisitor out, Hook hook, int access, String descriptor) {
    int slot = 0;
    if ((access & Opcodes.ACC_STATIC) == 0) {
      out.visitVarInsn(Opcodes.ALOAD, slot++);
    } else {
      out.visitInsn(Opcodes.ACONST_NULL);
    }
    Type[] types = Type.getArgumentTypes(descriptor);
    Code.push(out, types.length);
    out.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    for (int i = 0; i < types.length; slot += types[i++].getSize()) {
      if (types[i].getSort() >= Type.ARRAY) {
        out.visitInsn(Opcodes.DUP);
        Code.push(out, i);
        out.visitVarInsn(Opcodes.ALOAD, slot);
        out.visitInsn(Opcodes.AASTORE);
      }
    }
    Code.push(out, hook.ordinal());
    Code.call(out, "fire", "(Ljava/lang/Object;[Ljava/lang/Object;I)V");
  }

  /** A method that runs in a scope of its own. */
  private abstract static class Scoped extends Around {
    Scoped(MethodVisitor out, boolean frames) {
      super(out, frames, false);
    }

    @Override
    void returning(int opcode) {
      mv.visitInsn(Opcodes.ACONST_NULL);
      throwing();
    }

    @Override
    void throwing() {
      Code.call(mv, "leave", "(Ljava/lang/Throwable;)V");
    }
  }

  /** A static initializer of the project. */
  static final class Initializer extends Scoped {
    private final int id;

    Initializer(MethodVisitor out, boolean frames, int id) {
      super(out, frames);
      this.id = id;
    }

    @Override
    void begin() {
      Code.push(mv, id);
      Code.call(mv, "initialize", "(I)V");
    }
  }
}
