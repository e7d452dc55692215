package java.agentfl;

import java.util.List;

/** Lines of a top-level class, by internal name, its nested classes and lambdas included. */
final class Target {
  private final String prefix;
  private final int from;
  private final int to;

  /** Reads the words of a line of the configuration. */
  Target(String[] words) {
    prefix = words[1] + '$';
    from = Integer.parseInt(words[2]);
    to = Integer.parseInt(words[3]);
  }

  /** A line of 0 stands for any. */
  static boolean any(List<Target> targets, String owner, int line) {
    for (Target target : targets) {
      if ((line == 0 || target.from <= line && line <= target.to) && (owner + '$').startsWith(target.prefix)) {
        return true;
      }
    }
    return false;
  }
}
