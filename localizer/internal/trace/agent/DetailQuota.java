package java.agentfl;

import java.util.HashMap;
import java.util.Map;

/** Bounds the failures that get detail, by the rule of quota.go. Callers of take hold Log.LOCK. */
final class DetailQuota {
  private final int ofAnyClass;
  private final int ofEachClass;
  private final int inAll;
  private final Map<String, Integer> takenByClass = new HashMap<>();
  private volatile int taken;

  DetailQuota(int ofAnyClass, int ofEachClass, int inAll) {
    this.ofAnyClass = ofAnyClass;
    this.ofEachClass = ofEachClass;
    this.inAll = inAll;
  }

  /** Tells whether no further failure can get detail, so that none need be collected. */
  boolean spent() {
    return taken >= inAll;
  }

  /** Tells whether a failure of this class gets detail, and if so counts it. */
  boolean take(String className) {
    int ofClass = takenByClass.getOrDefault(className, 0);
    if (spent() || taken >= ofAnyClass && ofClass >= ofEachClass) {
      return false;
    }
    takenByClass.put(className, ofClass + 1);
    taken++;
    return true;
  }
}
