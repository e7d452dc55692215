package ledger.app;

import java.nio.file.Files;
import java.nio.file.Paths;
import ledger.core.Fees;
import org.junit.jupiter.api.Test;

class WaitTest {
  /** Hangs if LEDGER_HANG names a file, which it creates to say so. */
  @Test
  void waits() throws Exception {
    Account.charge(1);
    String signal = System.getenv("LEDGER_HANG");
    if (signal != null && !signal.isEmpty()) {
      Files.createFile(Paths.get(signal));
      Fees.await();
    }
  }
}
