package java.agentfl;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Finds the conditional jumps that Kotlin's compiler adds on lines of the user's: for default
 * arguments, for suspension, and for lateinit properties. Inverting one would show nothing about the source.
 */
final class KotlinJumps extends ClassVisitor {
  private final Map<String, BitSet> byMethod = new HashMap<>();
  private boolean isKotlin;

  private KotlinJumps() {
    super(Opcodes.ASM9);
  }

  static KotlinJumps in(ClassReader reader) {
    KotlinJumps jumps = new KotlinJumps();
    reader.accept(jumps, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return jumps;
  }

  /** Returns their numbers among a method's conditional jumps. */
  BitSet of(String name, String descriptor) {
    return byMethod.getOrDefault(name + descriptor, new BitSet());
  }

  /** Such a method takes the parameters, then masks of those that were left out, and then a marker. */
  static boolean fillsDefaults(String name, String descriptor) {
    return name.endsWith("$default") || descriptor.contains("ILkotlin/jvm/internal/DefaultConstructorMarker;)");
  }

  @Override
  public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    isKotlin |= descriptor.equals("Lkotlin/Metadata;");
    return null;
  }

  @Override
  public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
    if (!isKotlin) {
      return null;
    }
    Finder finder = new Finder();
    if (fillsDefaults(name, descriptor)) {
      int end = (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - ((access & Opcodes.ACC_STATIC) != 0 ? 1 : 0);
      finder.own.set(Math.max(0, end - 2 - Math.max(0, Type.getArgumentTypes(descriptor).length - 3) / Integer.SIZE), end);
    }
    byMethod.put(name + descriptor, finder.found);
    return finder;
  }

  private static final class Finder extends MethodVisitor {
    final BitSet found = new BitSet();

    /** The compiler's own variables: the masks, the marker, and the value that means "suspended". */
    final BitSet own = new BitSet();

    private int jumps;

    /** Whether the last value that was loaded is the compiler's own. */
    private boolean loadedOwn;

    private final Map<Label, Integer> byTarget = new HashMap<>();

    /** The jump that decides whether the code here runs, if no call lies between; else -1. */
    private int guard = -1;

    Finder() {
      super(Opcodes.ASM9);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
      if (opcode == Opcodes.ASTORE && loadedOwn) {
        own.set(slot);
      }
      loadedOwn = opcode < Opcodes.ISTORE && own.get(slot);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
      guard = opcode == Opcodes.GOTO || opcode == Opcodes.JSR ? -1 : jumps++;
      if (guard >= 0) {
        found.set(guard, loadedOwn);
        byTarget.put(target, guard);
      }
      loadedOwn = false;
    }

    @Override
    public void visitLabel(Label label) {
      guard = byTarget.getOrDefault(label, -1);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
      boolean isRuntime = owner.startsWith("kotlin/");
      if (guard >= 0 && isRuntime && name.equals("throwUninitializedPropertyAccessException")) {
        found.set(guard);
      }
      guard = -1;
      loadedOwn = isRuntime && name.equals("getCOROUTINE_SUSPENDED");
    }
  }
}
