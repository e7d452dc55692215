package java.agentfl;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A traced method in the middle of a call, with its own callers. Stacks share their outer frames. */
final class Frame {
  /** How far out a stack is logged. */
  private static final int DEPTH = 64;

  final int method;

  /** The line of the call, or 0 if it is not known. */
  final int line;

  final Frame caller;

  Frame(int method, int line, Frame caller) {
    this.method = method;
    this.line = line;
    this.caller = caller;
  }

  boolean isAt(int otherMethod, int otherLine) {
    return method == otherMethod && line == otherLine;
  }

  /** Lists each frame of some stacks once, callers first. */
  static final class Table {
    final List<Frame> frames = new ArrayList<>();
    private final Map<Frame, Integer> numbers = new IdentityHashMap<>();

    void add(Frame stack) {
      List<Frame> fresh = new ArrayList<>();
      for (Frame frame = stack; frame != null && number(frame) == 0 && fresh.size() < DEPTH; frame = frame.caller) {
        fresh.add(frame);
      }
      for (int i = fresh.size() - 1; i >= 0; i--) {
        frames.add(fresh.get(i));
        numbers.put(fresh.get(i), frames.size());
      }
    }

    /** Counts from 1. A frame that is not listed has 0. */
    int number(Frame frame) {
      return numbers.getOrDefault(frame, 0);
    }
  }
}
