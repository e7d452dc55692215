package java.agentfl;

import java.util.Arrays;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes a method fetch an array on entry and set one byte of it before each line. Probes come
 * before the code so that a line that throws still counts.
 */
final class LineProbes extends MethodVisitor {
  /** What is known of a label, kept in its info field. */
  private static final class Mark {
    boolean seen;
    boolean catchesAll;

    /** The probe of the line that jumps here: NONE, one, or MANY. */
    int from = NONE;

    /** Stands for the label in frames, where it must be right at a NEW instruction. */
    Label atNew;
  }

  private static final int NONE = -1;
  private static final int MANY = -2;

  private final Site site;
  private final int local;
  private int[] lines = new int[8];
  private int count;
  private int current = NONE;
  private int[] due = new int[2];
  private int dueCount;
  private Mark here;
  private boolean releasing;

  LineProbes(MethodVisitor out, Site site, int local) {
    super(Opcodes.ASM9, out);
    this.site = site;
    this.local = local;
  }

  private static Mark mark(Label label) {
    if (label.info == null) {
      label.info = new Mark();
    }
    return (Mark) label.info;
  }

  private static Label atNew(Mark mark) {
    if (mark.atNew == null) {
      mark.atNew = new Label();
    }
    return mark.atNew;
  }

  @Override
  public void visitCode() {
    mv.visitCode();
    if (Stepping.on) {
      return;
    }
    Code.push(mv, site.id);
    Code.call(mv, site.id < Cache.SIZE ? "enter" : "find", "(I)[B");
    mv.visitVarInsn(Opcodes.ASTORE, local);
  }

  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
    mark(handler).from = MANY;
    mark(handler).catchesAll |= type == null;
    mv.visitTryCatchBlock(start, end, handler, type);
  }

  @Override
  public void visitLabel(Label label) {
    here = mark(label);
    here.seen = true;
    releasing |= here.catchesAll;
    mv.visitLabel(label);
  }

  @Override
  public void visitLineNumber(int line, Label start) {
    current = count - 1;
    while (current >= 0 && lines[current] != line) {
      current--;
    }
    if (current < 0) {
      if (count == lines.length) {
        lines = Arrays.copyOf(lines, 2 * count);
      }
      lines[count] = line;
      current = count++;
    }
    owe();
    mv.visitLineNumber(line, start);
  }

  private void owe() {
    if (dueCount > 0 && due[dueCount - 1] == current) {
      return;
    }
    if (dueCount == due.length) {
      due = Arrays.copyOf(due, 2 * dueCount);
    }
    due[dueCount++] = current;
  }

  /** Runs before each instruction; quiet says that it only helps a handler release a monitor. */
  private void probe(boolean quiet) {
    if (here != null && here.from != NONE && here.from != current && current != NONE) {
      owe(); // Another line jumps into the middle of this one.
    }
    here = null;
    // Such a handler covers itself, and the JIT gives up on the method if it holds code that can throw.
    releasing &= quiet;
    if (releasing) {
      return;
    }
    for (int i = 0; i < dueCount; i++) {
      set(due[i]);
    }
    dueCount = 0;
    if (count == 0) { // No line yet: probe 0 stands for the method as a whole.
      current = count++;
      set(current);
    }
  }

  private void set(int probe) {
    if (Stepping.on) {
      mv.visitFieldInsn(Opcodes.GETSTATIC, Code.PROBES, "lines", "[[B");
      Code.push(mv, site.id);
      mv.visitInsn(Opcodes.AALOAD);
    } else {
      mv.visitVarInsn(Opcodes.ALOAD, local);
    }
    Code.push(mv, probe);
    mv.visitInsn(Opcodes.ICONST_1);
    mv.visitInsn(Opcodes.BASTORE);
  }

  private void jump(Label target) {
    Mark mark = mark(target);
    site.loops |= mark.seen;
    mark.from = mark.from == NONE || mark.from == current ? current : MANY;
  }

  private void jump(Label otherwise, Label[] targets) {
    jump(otherwise);
    for (Label target : targets) {
      jump(target);
    }
  }

  private void use(String type) {
    if (type.startsWith("java/") || type.equals(site.owner)) {
      return;
    }
    for (int i = site.used.size() - 1; i >= 0 && site.usedAt.get(i) == current; i--) {
      if (site.used.get(i).equals(type)) {
        return;
      }
    }
    // The folder of a class may be unknown until one is loaded from it. A name too many does no harm.
    if (Agent.outputs != null || Transformer.inProject(type)) {
      site.used.add(type);
      site.usedAt.add(current);
    }
  }

  @Override
  public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
    Object[] newLocals = new Object[local + 2];
    int n = 0;
    for (int slot = 0; slot < local; slot++) {
      Object item = n < localCount ? moved(locals[n]) : Opcodes.TOP;
      newLocals[n++] = item;
      if (Opcodes.LONG.equals(item) || Opcodes.DOUBLE.equals(item)) {
        slot++;
      }
    }
    if (!Stepping.on) {
      newLocals[n++] = "[B";
    }
    if (Agent.detail != null) {
      newLocals[n++] = CallProbes.CALL;
    }
    Object[] newStack = new Object[stackCount];
    for (int i = 0; i < stackCount; i++) {
      newStack[i] = moved(stack[i]);
    }
    mv.visitFrame(type, n, newLocals, stackCount, newStack);
  }

  private static Object moved(Object item) {
    return item instanceof Label ? atNew(mark((Label) item)) : item;
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    Mark mark = here;
    probe(false);
    if (opcode == Opcodes.NEW) {
      use(type);
      if (mark != null) {
        mv.visitLabel(atNew(mark));
      }
    }
    mv.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitInsn(int opcode) {
    probe(opcode == Opcodes.MONITOREXIT);
    mv.visitInsn(opcode);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    probe(false);
    mv.visitIntInsn(opcode, operand);
  }

  @Override
  public void visitVarInsn(int opcode, int index) {
    probe(opcode == Opcodes.ASTORE || opcode == Opcodes.ALOAD);
    mv.visitVarInsn(opcode, index);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    probe(false);
    if (opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC) {
      use(owner);
    }
    mv.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
    probe(false);
    if (opcode == Opcodes.INVOKESTATIC) {
      use(owner);
    }
    if (name.equals("halt") && owner.equals("java/lang/Runtime")) {
      Code.call(mv, "halting", "()V");
    }
    mv.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }

  @Override
  public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
    probe(false);
    mv.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    probe(false);
    jump(target);
    mv.visitJumpInsn(opcode, target);
  }

  @Override
  public void visitLdcInsn(Object value) {
    probe(false);
    mv.visitLdcInsn(value);
  }

  @Override
  public void visitIincInsn(int index, int increment) {
    probe(false);
    mv.visitIincInsn(index, increment);
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
    probe(false);
    jump(otherwise, targets);
    mv.visitTableSwitchInsn(min, max, otherwise, targets);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
    probe(false);
    jump(otherwise, targets);
    mv.visitLookupSwitchInsn(otherwise, keys, targets);
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    probe(false);
    mv.visitMultiANewArrayInsn(descriptor, dimensions);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    site.lines = Arrays.copyOf(lines, count);
    mv.visitMaxs(maxStack + 3, local + (Agent.detail != null ? 2 : 1));
  }
}
