package ledger.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ledger.core.Fees;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class AccountTest {
  @Test
  void chargesFee() {
    assertEquals(102, Account.charge(100));
  }

  @Test
  void hasTheBuildsOwnFlags() {
    assertEquals("euro", System.getProperty("ledger.currency"));
    assertNull(System.getenv("AGENTFL_API_KEY"));
  }

  @Nested
  class Shared {
    @Test
    void splitsAmongNobody() {
      assertEquals(0, Fees.share(Account.charge(100), 0));
    }
  }
}
