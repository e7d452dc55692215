package java.agentfl;

import jdk.internal.vm.annotation.DontInline;

/** A call in progress: one level of a thread's shadow stack. */
final class Call {
  private final ThreadState state;
  private final Call caller;
  private final int depth;
  private Call callee;
  int id = -1;

  /** The line of the call that it is making, or 0. */
  private int line;

  /**
   * Set in a constructor until super(...) returns. No handler can cover that part, so an exception
   * ends the call unseen. It is known to be alive only when the callee that it expects begins.
   */
  private boolean unguarded;

  private String expected;

  /** Whether the caller above it on the shadow stack is known to have made it. */
  private boolean attached;

  /** Its callers, once linked is set. Hot calls leave the linking to a callee that needs it. */
  Frame stack;

  private boolean linked = true;

  /** What it last gave a callee as its stack, which a loop can use again. */
  private Frame frame;

  /** Where its values go when it ends; null if they are not recorded. */
  Usage usage;

  Values values = new Values();

  Call(ThreadState state, Call caller) {
    this.state = state;
    this.caller = caller;
    this.depth = caller == null ? 0 : caller.depth + 1;
    if (caller != null) {
      caller.callee = this;
    }
  }

  /** Begins a call of a hot method. It stores no reference, for which the JIT would add a barrier. */
  Call skim(int method) {
    if (usage != null) {
      usage = null; // An earlier call at this depth ended unseen.
    }
    id = method;
    line = 0;
    unguarded = false;
    linked = false;
    attached = !caller.unguarded || caller.expects(method);
    state.depth = depth;
    return this;
  }

  void begin(int method, Usage of) {
    skim(method);
    attached &= Lull.scope == null;
    if (of != null && of.entered(attached ? caller.id : -1)) {
      link();
      values.count = 0;
      usage = of;
      of.latest = this;
    }
  }

  /** Notes the line of its next call. Its code runs, so any callee still above it has ended unseen. */
  void at(int callLine) {
    line = callLine;
    state.depth = depth;
  }

  void guard(boolean guarded, String calleeName) {
    unguarded = !guarded;
    if (!guarded && expected != calleeName) {
      expected = calleeName;
    }
  }

  private boolean expects(int method) {
    boolean expects = Site.get(method).name.equals(expected);
    if (expects) {
      expected = null;
    }
    return expects;
  }

  private void link() {
    Call outer = caller;
    while (!outer.linked) {
      outer = outer.caller;
    }
    for (; outer != this; outer = outer.callee) {
      Call inner = outer.callee;
      inner.stack = inner.attached && outer.id >= 0 ? outer.frame(Site.get(inner.id).calledByJvm ? 0 : outer.line) : null;
      inner.linked = true;
    }
  }

  private Frame frame(int callLine) {
    if (stack != null && stack.isAt(id, callLine)) {
      return stack; // Plain recursion adds nothing.
    }
    if (frame == null || !frame.isAt(id, callLine) || frame.caller != stack) {
      frame = new Frame(id, callLine, stack);
    }
    return frame;
  }

  /** Ends the call, and tells whether its result is wanted. */
  boolean leave() {
    state.depth = depth - 1; // This also drops callees whose end was missed.
    return usage != null;
  }

  @DontInline
  void argument(char kind, long bits) {
    values.next().set(kind, bits);
  }

  @DontInline
  void argument(Object value) {
    values.next().set(value);
  }

  @DontInline
  void end(char kind, long bits) {
    values.result.set(kind, bits);
    usage.ended(this, false);
  }

  @DontInline
  void end(Object result, boolean threw) {
    values.result.set(result);
    usage.ended(this, threw);
  }
}
