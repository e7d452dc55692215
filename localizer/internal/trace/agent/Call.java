package java.agentfl;

/** A call in progress: one level of a thread's shadow stack. */
final class Call {
  private final ThreadState state;
  private final Call caller;
  private Call callee;
  private int id = -1;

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

  byte[] lines;

  /** Where its values go when it ends; null if they are not recorded. */
  Usage usage;

  Values values = new Values();

  Call(ThreadState state, Call caller) {
    this.state = state;
    this.caller = caller;
  }

  Call callee() {
    if (callee == null) {
      callee = new Call(state, this);
    }
    return callee;
  }

  void begin(int method, Usage of) {
    id = method;
    usage = null;
    line = 0;
    unguarded = false;
    linked = false;
    attached = !caller.unguarded || caller.expects(method);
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
    if (state.call != this) {
      state.call = this;
    }
  }

  void guard(boolean guarded, String calleeName) {
    unguarded = !guarded;
    expected = calleeName;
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

  void end(char kind, long bits) {
    state.call = caller; // This also drops callees whose end was missed.
    if (usage != null) {
      values.result.set(kind, bits);
      usage.ended(this, false);
    }
  }

  void end(Object result, boolean threw) {
    state.call = caller;
    if (usage != null) {
      values.result.set(result);
      usage.ended(this, threw);
    }
  }
}
