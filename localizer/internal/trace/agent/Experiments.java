package java.agentfl;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Runs failed tests again with one branch inverted at a time. It waits until the framework's run is
 * over, so that what the replays do to static state cannot change an outcome.
 */
final class Experiments {
  /** What is left of the budget, in nanoseconds. */
  static long budget;

  private static final int MAX_TESTS = 3;
  private static final int MAX_WAITING = 20;

  // A flip may take this many times the time and the steps of the unchanged test, plus a margin.
  private static final int SLACK = 10;
  private static final long MARGIN_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long MARGIN_STEPS = 100_000;

  // Guarded by Log.LOCK.
  private static final List<Scope> WAITING = new ArrayList<>();
  private static int runsInProgress;
  private static boolean busy;

  private static int tests;

  private Experiments() {}

  static void failed(Scope test) {
    if (test.replay != null && WAITING.size() < MAX_WAITING) {
      WAITING.add(test);
    }
  }

  /** Notes that a framework has begun (1) or ended (-1) a run. */
  static void runs(int change) {
    synchronized (Log.LOCK) {
      runsInProgress = Math.max(0, runsInProgress + change);
    }
  }

  static void runIfIdle() {
    List<Scope> failed;
    synchronized (Log.LOCK) {
      if (WAITING.isEmpty() || busy || runsInProgress > 0 || !Scopes.idle()) {
        return;
      }
      busy = true;
      failed = new ArrayList<>(WAITING);
      WAITING.clear();
    }
    PrintStream out = System.out;
    PrintStream err = System.err;
    boolean interrupted = Thread.interrupted();
    try {
      System.setOut(silence());
      System.setErr(silence());
      for (int i = 0; i < failed.size() && tests < MAX_TESTS && budget > 0; i++) {
        long start = System.nanoTime();
        tests += experiment(failed.get(i), start + budget / Math.min(failed.size() - i, MAX_TESTS - tests)) ? 1 : 0;
        budget -= System.nanoTime() - start;
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      System.setOut(out);
      System.setErr(err);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      synchronized (Log.LOCK) {
        busy = false;
        Log.flush();
      }
    }
  }

  private static PrintStream silence() {
    return new PrintStream(
        new OutputStream() {
          @Override
          public void write(int ignored) {}
        });
  }

  /** Tells whether the test gave anything to try. */
  private static boolean experiment(Scope test, long deadline) throws InterruptedException {
    Trial control = control(test, deadline);
    if (control == null) {
      return false;
    }
    Branch[] branches = Branch.all;
    long[] counts = new long[branches.length];
    for (int id = 0; id < branches.length; id++) {
      counts[id] = branches[id].count;
    }
    boolean tried = false;
    for (int target = 0; target < Branch.TARGETS.size(); target++) {
      for (int id = 0; id < branches.length; id++) {
        if (branches[id].target != target || counts[id] == 0) {
          continue;
        }
        tried = true;
        if (!flip(test, branches[id], Trial.ALWAYS, 0, control, deadline)
            || counts[id] > 1 && !flip(test, branches[id], Trial.LAST, counts[id], control, deadline)
            || counts[id] > 1 && !flip(test, branches[id], Trial.FIRST, 1, control, deadline)) {
          return true;
        }
      }
    }
    return tried;
  }

  /** Replays the test unchanged. Returns null unless it fails again, as flips then prove nothing. */
  private static Trial control(Scope test, long deadline) throws InterruptedException {
    Trial trial = run(new Trial(test.replay, null, 0, Long.MAX_VALUE), deadline - System.nanoTime());
    if (trial.stopped) {
      return null;
    }
    if (trial.broken != null || trial.passed()) {
      String cause = trial.broken == null ? "they pass when repeated" : "they could not be run again (" + trial.broken + ")";
      Log.warn("Experiments left out tests, because " + cause, test.className + '.' + test.method);
      return null;
    }
    return trial;
  }

  /** Tries one flip, and tells whether to go on. */
  private static boolean flip(Scope test, Branch branch, int when, long nth, Trial control, long deadline)
      throws InterruptedException {
    long left = deadline - System.nanoTime();
    if (left <= 0) {
      return false;
    }
    Trial trial = new Trial(test.replay, branch, nth, SLACK * control.steps + MARGIN_STEPS);
    run(trial, Math.min(left, SLACK * control.nanos + MARGIN_NANOS));
    if (trial.stopped && System.nanoTime() - deadline >= 0) {
      return false; // It was cut short, and says nothing.
    }
    // An earlier flip may have left static state in which the test passes anyway.
    if (trial.passed() && control(test, deadline) == null) {
      return false;
    }
    Log.flip(test, branch, when, trial.passed());
    return budget > 0;
  }

  private static Trial run(Trial trial, long limit) throws InterruptedException {
    if (trial.within(limit).isAlive()) {
      budget = 0; // It would take part in every later trial.
    }
    return trial;
  }
}
