package java.agentfl;

import java.util.Arrays;

/** The arguments and result of one call. Reused, so that recording allocates nothing. */
final class Values {
  private Value[] arguments = {};
  int count;
  final Value result = new Value();
  boolean threw;
  long end;

  /** Returns the place of the next argument. */
  Value next() {
    if (count == arguments.length) {
      Value[] more = Arrays.copyOf(arguments, count + 1);
      more[count] = new Value();
      arguments = more;
    }
    return arguments[count++];
  }

  /** An unfinished call's thread may be writing here meanwhile. */
  void log(long time, boolean ended) {
    Value[] known = arguments;
    int n = Math.min(count, known.length);
    Log.number(n);
    for (int i = 0; i < n; i++) {
      Log.text(known[i] == null ? "" : known[i].text());
    }
    Log.text(ended && !threw ? result.text() : "");
    Log.text(ended && threw ? result.typeName() : "");
    Log.number(time);
  }
}
