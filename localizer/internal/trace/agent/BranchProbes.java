package java.agentfl;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** For experiments: lets the tracer decide the targets' conditional jumps, and stop any loop. */
final class BranchProbes extends MethodVisitor {
  private final Site site;
  private final Set<Label> seen = new HashSet<>();

  /** The numbers of the jumps that are in no source, and so are left alone. */
  private final BitSet madeUp;

  private int line;
  private int jumps;

  BranchProbes(MethodVisitor out, Site site, BitSet madeUp) {
    super(Opcodes.ASM9, out);
    this.site = site;
    this.madeUp = madeUp;
  }

  @Override
  public void visitLabel(Label label) {
    seen.add(label);
    mv.visitLabel(label);
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    line = number;
    mv.visitLineNumber(number, start);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    if (seen.contains(target)) {
      Code.call(mv, "step", "()V");
    }
    int ordinal = opcode == Opcodes.GOTO || opcode == Opcodes.JSR ? -1 : jumps++;
    int id = ordinal < 0 || madeUp.get(ordinal) ? -1 : Branch.register(site, ordinal, line);
    if (id < 0) {
      mv.visitJumpInsn(opcode, target);
      return;
    }
    // Each comparison becomes one of two operands, numbered as in IFEQ to IFLE.
    int comparison;
    if (opcode <= Opcodes.IFLE) {
      mv.visitInsn(Opcodes.ICONST_0);
      comparison = opcode - Opcodes.IFEQ;
    } else if (opcode <= Opcodes.IF_ICMPLE) {
      comparison = opcode - Opcodes.IF_ICMPEQ;
    } else if (opcode <= Opcodes.IF_ACMPNE) {
      comparison = opcode - Opcodes.IF_ACMPEQ;
    } else {
      mv.visitInsn(Opcodes.ACONST_NULL);
      comparison = opcode - Opcodes.IFNULL;
    }
    Code.push(mv, comparison);
    Code.push(mv, id);
    Code.call(mv, "jumps", opcode <= Opcodes.IF_ICMPLE ? "(IIII)Z" : "(Ljava/lang/Object;Ljava/lang/Object;II)Z");
    mv.visitJumpInsn(Opcodes.IFNE, target);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    mv.visitMaxs(maxStack + 3, maxLocals);
  }
}
