package java.agentfl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Hands Watch the variables at the start of each watched line, and those that the line assigns.
 * Names come after the code in a class file, so a first pass reads them. Labels are known by their order.
 */
final class WatchProbes extends MethodVisitor {
  static final String WATCH = "java/agentfl/Watch";
  private static final String[] BOXES = {null, "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"};

  private static final class Local {
    String name;
    Type type;
    int slot;
    int from;
    int to;
  }

  private final String owner;
  private final boolean namesClasses;
  private final List<Local> locals;
  private int labels;
  private int line;
  private boolean due;

  /** In a constructor short of super(...), one more than the objects that wait for theirs. */
  private int unmade;

  private WatchProbes(MethodVisitor out, String owner, boolean namesClasses, String name, List<Local> locals) {
    super(Opcodes.ASM9, out);
    this.owner = owner;
    this.namesClasses = namesClasses;
    this.locals = locals;
    this.unmade = name.equals("<init>") ? 1 : 0;
  }

  static byte[] insert(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    Map<String, List<Local>> locals = new HashMap<>();
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    for (ClassWriter out : new ClassWriter[] {null, writer}) {
      reader.accept(
          new ClassVisitor(Opcodes.ASM9, out) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
              MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
              if ((access & Opcodes.ACC_SYNTHETIC) != 0 && !name.startsWith("lambda$")) {
                return method;
              }
              locals.putIfAbsent(name + descriptor, new ArrayList<>());
              return new WatchProbes(method, reader.getClassName(), reader.readUnsignedShort(6) >= Opcodes.V1_5, name, locals.get(name + descriptor));
            }
          },
          0);
    }
    return writer.toByteArray();
  }

  @Override
  public void visitLabel(Label label) {
    label.info = ++labels;
    super.visitLabel(label);
  }

  @Override
  public void visitLocalVariable(String name, String descriptor, String signature, Label start, Label end, int slot) {
    // Kotlin's compiler calls the receiver of an extension "$this$f", and its source "this@f".
    String shown = name.startsWith("$this$") ? "this@" + name.substring("$this$".length()) : name;
    if (mv == null && shown.indexOf('$') < 0 && shown.indexOf(' ') < 0) {
      Local local = new Local();
      local.name = shown;
      local.type = Type.getType(descriptor);
      local.slot = slot;
      local.from = (Integer) start.info;
      local.to = (Integer) end.info;
      int at = 0;
      while (at < locals.size() && locals.get(at).slot <= slot) {
        at++;
      }
      locals.add(at, local);
    }
    super.visitLocalVariable(name, descriptor, signature, start, end, slot);
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    // A call that spans lines comes back to its first, which is no new visit.
    due |= number != line;
    line = number;
    super.visitLineNumber(number, start);
  }

  private boolean watched() {
    return mv != null && line > 0 && Target.any(Watch.TARGETS, owner, line);
  }

  /** Runs before each instruction. */
  private void probe() {
    if (due && watched()) {
      List<Local> live = new ArrayList<>();
      for (Local local : locals) {
        if (local.from <= labels && labels < local.to && (unmade == 0 || local.slot > 0)) {
          live.add(local);
        }
      }
      StringBuilder names = new StringBuilder();
      Code.push(mv, live.size() + (namesClasses ? 1 : 0));
      mv.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
      for (int i = 0; i < live.size() + (namesClasses ? 1 : 0); i++) {
        mv.visitInsn(Opcodes.DUP);
        Code.push(mv, i);
        if (i < live.size()) {
          load(live.get(i));
        } else {
          mv.visitLdcInsn(Type.getObjectType(owner));
        }
        mv.visitInsn(Opcodes.AASTORE);
        names.append(i < live.size() ? live.get(i).name : "class").append(' ');
      }
      call("reach", "([Ljava/lang/Object;", names.toString());
    }
    due = false;
  }

  /** A variable's range starts right after its first store. */
  private void assigned(int slot, int opcode) {
    for (Local local : locals) {
      boolean stored = opcode == Opcodes.IINC || local.type.getOpcode(Opcodes.ISTORE) == opcode;
      if (local.slot == slot && stored && local.from <= labels + 1 && labels < local.to && watched()) {
        load(local);
        call("assign", "(Ljava/lang/Object;", local.name);
        return;
      }
    }
  }

  private void load(Local local) {
    mv.visitVarInsn(local.type.getOpcode(Opcodes.ILOAD), local.slot);
    if (local.type.getSort() < BOXES.length) {
      String box = "java/lang/" + BOXES[local.type.getSort()];
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, box, "valueOf", '(' + local.type.getDescriptor() + ")L" + box + ';', false);
    }
  }

  private void call(String method, String firstParameter, String names) {
    mv.visitLdcInsn(names);
    mv.visitLdcInsn(owner.replace('/', '.') + ' ' + line);
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, WATCH, method, firstParameter + "Ljava/lang/String;Ljava/lang/String;)V", false);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    probe();
    super.visitVarInsn(opcode, slot);
    assigned(slot, opcode);
  }

  @Override
  public void visitIincInsn(int slot, int increment) {
    probe();
    super.visitIincInsn(slot, increment);
    assigned(slot, Opcodes.IINC);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    // Frames know a new object by the label right before it, so its probe waits for the next instruction.
    if (opcode != Opcodes.NEW) {
      probe();
    } else if (unmade > 0) {
      unmade++;
    }
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitMethodInsn(int opcode, String type, String name, String descriptor, boolean isInterface) {
    probe();
    if (unmade > 0 && name.equals("<init>")) {
      unmade--;
    }
    super.visitMethodInsn(opcode, type, name, descriptor, isInterface);
  }

  @Override
  public void visitInsn(int opcode) {
    probe();
    super.visitInsn(opcode);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    probe();
    super.visitIntInsn(opcode, operand);
  }

  @Override
  public void visitFieldInsn(int opcode, String type, String name, String descriptor) {
    probe();
    super.visitFieldInsn(opcode, type, name, descriptor);
  }

  @Override
  public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
    probe();
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    probe();
    super.visitJumpInsn(opcode, target);
  }

  @Override
  public void visitLdcInsn(Object value) {
    probe();
    super.visitLdcInsn(value);
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
    probe();
    super.visitTableSwitchInsn(min, max, otherwise, targets);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
    probe();
    super.visitLookupSwitchInsn(otherwise, keys, targets);
  }
}
