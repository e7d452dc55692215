package java.agentfl;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A stretch of execution that is recorded apart. Its mutable fields are guarded by Log.LOCK. */
final class Scope {
  static final int TEST = 0;

  /** A class, a parameterized method or other set-up, whose work counts for the tests that it serves. */
  static final int SET_UP = 1;

  static final int INITIALIZER = 2;

  static final int PASSED = 0;
  static final int FAILED = 1;
  static final int SKIPPED = 2;

  final int kind;
  final String className;
  final String method;
  final Hits hits = new Hits();

  /** The framework's object for it, by which later events find it. */
  Object key;

  /** The name for people, and the one that Surefire reports. */
  String display = "";

  String legacy = "";

  /** The thread that opened it, while it is open. */
  Thread thread;

  int id;
  Scope parent;
  int openChildren;

  /** How many around hooks have entered it again. */
  int borrowed;

  /** Whether its work counts for its children. An engine's does not. */
  boolean serves = true;

  /** The set-up that counts for it. */
  final List<Scope> setUp = new ArrayList<>();

  /** The files and classes that it has loaded, or null. */
  Set<String> loaded;

  /** The static initializers that it triggered, and the starts of the contexts that it used. */
  final List<Scope> initializers = new ArrayList<>(0);

  final long began = System.nanoTime();

  /** Whether its exception has been logged. */
  boolean explained;

  int outcome = PASSED;
  volatile boolean open;

  Scope(int kind, String className, String method) {
    this.kind = kind;
    this.className = className == null ? "" : className;
    this.method = method == null ? "" : method;
  }

  /** Keys are compared by identity, since a test's equals is the user's code; names by value. */
  boolean has(Object other) {
    return key == other || key instanceof String && key.equals(other);
  }
}
