package java.agentfl;

/** Saves the traces of tests that hang or end the JVM: once a second, and on exit. */
final class Saver extends Thread {
  private static final long PERIOD_MILLIS = 1000;

  private final boolean onExit;

  private Saver(ThreadGroup group, boolean onExit) {
    super(group, "agentfl tracer");
    this.onExit = onExit;
    setDaemon(true);
    setContextClassLoader(null);
  }

  static void install() {
    // Among the JVM's own threads it is out of the way of tests that count theirs.
    ThreadGroup system = Thread.currentThread().getThreadGroup();
    while (system.getParent() != null) {
      system = system.getParent();
    }
    Runtime.getRuntime().addShutdownHook(new Saver(system, true));
    // A debugger could suspend it while it holds the lock that the tests need.
    if (!Stepping.on) {
      new Saver(system, false).start();
    }
  }

  @Override
  public void run() {
    do {
      try {
        if (onExit) {
          Scopes.save(true);
          Transformer.reportMissed();
          Scopes.saveExit();
        } else {
          Thread.sleep(PERIOD_MILLIS);
          Scopes.save(false);
        }
      } catch (InterruptedException | OutOfMemoryError | SecurityException expected) {
        // Tests interrupt strangers, fill the heap and set security managers. An uncaught error would be printed.
      }
    } while (!onExit);
  }
}
