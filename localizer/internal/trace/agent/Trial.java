package java.agentfl;

import java.util.concurrent.TimeUnit;

/** One replay of a failed test, with at most one branch inverted, on a thread of its own. */
final class Trial extends Thread {
  static final int ALWAYS = 0;
  static final int FIRST = 1;
  static final int LAST = 2;

  /** How long a replay that was told to stop may take to do so. */
  private static final long GRACE_MILLIS = 2000;

  static volatile Trial current;

  private final Replay replay;
  private final Branch branch;

  /** Which of the branch's executions is inverted, counting from 1; 0 for all. */
  private final long nth;

  private final long maxSteps;

  /** Turns of loops in the project's code. */
  long steps;

  long nanos;
  volatile boolean stopped;
  volatile boolean skipped;
  private volatile boolean flipped;
  private volatile boolean succeeded;

  /** Set if the framework could not be made to run the test. */
  volatile Throwable broken;

  Trial(Replay replay, Branch branch, long nth, long maxSteps) {
    super("agentfl experiment");
    this.replay = replay;
    this.branch = branch;
    this.nth = nth;
    this.maxSteps = maxSteps;
    setDaemon(true);
    setContextClassLoader(replay.contextLoader);
  }

  boolean decide(boolean jumps, Branch at) {
    at.count++;
    if (at != branch || nth != 0 && nth != at.count) {
      return jumps;
    }
    flipped = true;
    return !jumps;
  }

  void step() {
    if (++steps > maxSteps || stopped) {
      stopped = true;
      throw new Error("agentfl stopped an experiment that did not end");
    }
  }

  @Override
  public void run() {
    ThreadState.current().replaying = true;
    try {
      succeeded = replay.passes();
    } catch (ReflectiveOperationException | RuntimeException | Error e) {
      broken = e;
    }
  }

  /** Runs it for at most this long. Afterwards isAlive tells whether it could not be stopped. */
  Trial within(long limitNanos) throws InterruptedException {
    for (Branch each : Branch.all) {
      each.count = 0;
    }
    long start = System.nanoTime();
    current = this;
    try {
      start();
      TimeUnit.NANOSECONDS.timedJoin(this, limitNanos);
      if (isAlive()) {
        stopped = true;
        interrupt();
        join(GRACE_MILLIS);
      }
    } finally {
      current = null;
    }
    nanos = System.nanoTime() - start;
    return this;
  }

  /** A test that expects an exception may take the one that stopped it for its own. */
  boolean passed() {
    return succeeded && !stopped && !skipped && (branch == null || flipped);
  }
}
