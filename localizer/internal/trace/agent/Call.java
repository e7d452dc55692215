package agentfl.agent;

/** A call in progress: one level of a thread's shadow stack. */
final class Call {
  private final ThreadState state;
  private final Call caller;
  private Call callee;
  private int id = -1;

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
    if (of != null && of.entered(caller.id)) {
      values.count = 0;
      usage = of;
      of.latest = this;
    }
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
