package ledger.core;

public final class Fees {
  private Fees() {}

  /** Two percent. The fault: it gives twenty. */
  public static int fee(int cents) {
    return cents / 5;
  }

  public static int share(int cents, int parts) {
    return cents / parts;
  }

  public static void await() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }
}
