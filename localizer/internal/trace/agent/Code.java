package java.agentfl;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** What the probe writers share. */
final class Code {
  static final String PROBES = "java/agentfl/Probes";

  /** Stack slots that any probe may take. */
  static final int STACK = 5;

  private Code() {}

  static void push(MethodVisitor out, int value) {
    if (value <= 5) {
      out.visitInsn(Opcodes.ICONST_0 + value);
    } else if (value <= Byte.MAX_VALUE) {
      out.visitIntInsn(Opcodes.BIPUSH, value);
    } else if (value <= Short.MAX_VALUE) {
      out.visitIntInsn(Opcodes.SIPUSH, value);
    } else {
      out.visitLdcInsn(value);
    }
  }

  static void call(MethodVisitor out, String name, String descriptor) {
    out.visitMethodInsn(Opcodes.INVOKESTATIC, PROBES, name, descriptor, false);
  }
}
