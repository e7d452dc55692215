package java.agentfl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A conditional jump that an experiment may invert. */
final class Branch {
  /** Lines of a top-level class, by internal name. */
  static final class Target {
    final String owner;
    final int from;
    final int to;

    Target(String owner, int from, int to) {
      this.owner = owner;
      this.from = from;
      this.to = to;
    }
  }

  /** In order of suspicion. Filled before the first transformation. */
  static final List<Target> TARGETS = new ArrayList<>();

  static volatile Branch[] all = {};

  final int site;
  final int ordinal;
  final int line;
  final int target;

  /** How often the current replay has come here. */
  long count;

  private Branch(int site, int ordinal, int line, int target) {
    this.site = site;
    this.ordinal = ordinal;
    this.line = line;
    this.target = target;
  }

  /** Returns the id of a method's nth jump, or -1 if it is in no target. */
  static synchronized int register(Site site, int ordinal, int line) {
    for (int target = 0; target < TARGETS.size(); target++) {
      Target t = TARGETS.get(target);
      if (line < t.from || line > t.to || !(site.owner + '$').startsWith(t.owner + '$')) {
        continue;
      }
      for (int id = 0; id < all.length; id++) {
        if (all[id].site == site.id && all[id].ordinal == ordinal) {
          return id;
        }
      }
      Branch[] more = Arrays.copyOf(all, all.length + 1);
      more[all.length] = new Branch(site.id, ordinal, line, target);
      all = more;
      return more.length - 1;
    }
    return -1;
  }
}
