package java.agentfl;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Adds code where a method begins, returns and throws. Frames must be expanded. */
abstract class Around extends MethodVisitor {
  private final boolean frames;
  private final Label start = new Label();

  /** In a constructor: objects made and not yet initialized, and calls of super or this. */
  private int made;

  private int delegations;
  private final boolean constructor;
  private boolean catchable = true;

  Around(MethodVisitor out, boolean frames, boolean constructor) {
    super(Opcodes.ASM9, out);
    this.frames = frames;
    this.constructor = constructor;
  }

  abstract void begin();

  /** The value, if any, is on the stack and must stay there. */
  abstract void returning(int opcode);

  /** Must take the exception off the stack. */
  abstract void throwing();

  /** The locals that throwing needs, as a frame lists them. */
  Object[] handlerLocals() {
    return new Object[0];
  }

  /** Whether an exception in the code that comes next would reach throwing. */
  final boolean guarded() {
    return !constructor || delegations > 0;
  }

  @Override
  public void visitCode() {
    mv.visitCode();
    begin();
    if (!constructor) {
      mv.visitLabel(start);
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode == Opcodes.NEW) {
      made++;
    }
    mv.visitTypeInsn(opcode, type);
  }

  // The verifier allows no handler over code where "this" is still uninitialized.
  @Override
  public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
    mv.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (constructor && name.equals("<init>")) {
      if (made > 0) {
        made--;
      } else if (++delegations == 1) {
        mv.visitLabel(start);
      }
    }
  }

  @Override
  public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
    if (delegations > 0 && localCount > 0 && Opcodes.UNINITIALIZED_THIS.equals(locals[0])) {
      catchable = false;
    }
    mv.visitFrame(type, localCount, locals, stackCount, stack);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      returning(opcode);
    }
    mv.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    if (!constructor || catchable && delegations == 1) {
      Label handler = new Label();
      mv.visitTryCatchBlock(start, handler, handler, null); // Last, so the method's own come first.
      mv.visitLabel(handler);
      if (frames) {
        Object[] locals = handlerLocals();
        mv.visitFrame(Opcodes.F_NEW, locals.length, locals, 1, new Object[] {"java/lang/Throwable"});
      }
      mv.visitInsn(Opcodes.DUP);
      throwing();
      mv.visitInsn(Opcodes.ATHROW);
    }
    mv.visitMaxs(maxStack + Code.STACK, maxLocals);
  }
}
