package agentfl.agent;

import java.util.Arrays;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes a method report its calls with their arguments and results. */
final class CallProbes extends Around {
  /** Frames say Object, so that the verifier never asks a class loader for Call. */
  static final String CALL = "java/lang/Object";

  private final Site site;
  private final boolean isStatic;
  private final int linesLocal;
  private final int callLocal;

  CallProbes(MethodVisitor out, boolean frames, Site site, boolean isStatic, int firstLocal) {
    super(out, frames, site.name.equals("<init>"));
    this.site = site;
    this.isStatic = isStatic;
    this.linesLocal = firstLocal;
    this.callLocal = firstLocal + 1;
  }

  @Override
  void begin() {
    Code.push(mv, site.id);
    Code.call(mv, "call", "(I)Ljava/lang/Object;");
    mv.visitInsn(Opcodes.DUP);
    mv.visitVarInsn(Opcodes.ASTORE, callLocal);
    Code.call(mv, "lines", "(Ljava/lang/Object;)[B");
    mv.visitVarInsn(Opcodes.ASTORE, linesLocal);
    int slot = isStatic ? 0 : 1;
    for (Type type : Type.getArgumentTypes(site.descriptor)) {
      mv.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
      report("argument", type);
      slot += type.getSize();
    }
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
