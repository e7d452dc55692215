package java.agentfl;

import java.util.Arrays;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes a method report its calls with their arguments and results, and the lines of those that it makes. */
final class CallProbes extends Around {
  /** Frames say Object, so that the verifier never asks a class loader for Call. */
  static final String CALL = "java/lang/Object";

  private final Site site;
  private final boolean isStatic;
  private final int callLocal;
  private final boolean callLines;
  private int line;

  CallProbes(MethodVisitor out, boolean frames, Site site, boolean isStatic, int firstLocal, boolean callLines) {
    super(out, frames, site.name.equals("<init>"));
    this.site = site;
    this.isStatic = isStatic;
    this.callLocal = firstLocal + 1;
    this.callLines = callLines;
  }

  @Override
  void begin() {
    Code.push(mv, site.id);
    Code.call(mv, site.id < Cache.SIZE ? "call" : "begin", "(I)Ljava/lang/Object;");
    mv.visitVarInsn(Opcodes.ASTORE, callLocal);
    int slot = isStatic ? 0 : 1;
    for (Type type : Type.getArgumentTypes(site.descriptor)) {
      mv.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
      report("argument", type);
      slot += type.getSize();
    }
    if (!guarded()) {
      expect(null);
    }
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    line = number;
    super.visitLineNumber(number, start);
  }

  @Override
  public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
    boolean wasGuarded = guarded();
    if (!owner.equals(Code.PROBES) && !(owner.equals("java/lang/Object") && name.equals("<init>"))) {
      noteLine();
      if (!wasGuarded) {
        expect(Transformer.inProject(owner) ? name : null);
      }
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (guarded() != wasGuarded) {
      mv.visitVarInsn(Opcodes.ALOAD, callLocal);
      Code.call(mv, "guarded", "(Ljava/lang/Object;)V");
    }
  }

  @Override
  public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
    noteLine(); // Joining strings calls toString.
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  private void noteLine() {
    if (callLines) {
      mv.visitVarInsn(Opcodes.ALOAD, callLocal);
      Code.push(mv, line);
      Code.push(mv, Math.min(site.id, Cache.SIZE));
      Code.call(mv, "at", "(Ljava/lang/Object;II)V");
    }
  }

  private void expect(String callee) {
    mv.visitVarInsn(Opcodes.ALOAD, callLocal);
    if (callee == null) {
      mv.visitInsn(Opcodes.ACONST_NULL);
    } else {
      mv.visitLdcInsn(callee);
    }
    Code.call(mv, "unguarded", "(Ljava/lang/Object;Ljava/lang/String;)V");
  }

  @Override
  void returning(int opcode) {
    if (opcode == Opcodes.RETURN) {
      mv.visitVarInsn(Opcodes.ALOAD, callLocal);
      Code.call(mv, "returned", "(Ljava/lang/Object;)V");
      return;
    }
    Type type = Type.getReturnType(site.descriptor);
    mv.visitInsn(type.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
    report("returned", type);
  }

  /** Passes on the value on the stack. A primitive goes as 64 bits and its descriptor's letter. */
  private void report(String method, Type type) {
    int sort = type.getSort();
    if (sort >= Type.ARRAY) {
      mv.visitVarInsn(Opcodes.ALOAD, callLocal);
      Code.call(mv, method, "(Ljava/lang/Object;Ljava/lang/Object;)V");
      return;
    }
    if (sort == Type.FLOAT) {
      mv.visitInsn(Opcodes.F2D);
    }
    if (sort == Type.FLOAT || sort == Type.DOUBLE) {
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J", false);
    } else if (sort != Type.LONG) {
      mv.visitInsn(Opcodes.I2L);
    }
    Code.push(mv, type.getDescriptor().charAt(0));
    mv.visitVarInsn(Opcodes.ALOAD, callLocal);
    Code.call(mv, method, "(JCLjava/lang/Object;)V");
  }

  @Override
  void throwing() {
    mv.visitVarInsn(Opcodes.ALOAD, callLocal);
    Code.call(mv, "threw", "(Ljava/lang/Throwable;Ljava/lang/Object;)V");
  }

  @Override
  Object[] handlerLocals() {
    Object[] locals = new Object[callLocal + 1];
    Arrays.fill(locals, Opcodes.TOP);
    locals[callLocal] = CALL;
    return locals;
  }
}
