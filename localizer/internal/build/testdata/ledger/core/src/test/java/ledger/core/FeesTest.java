package ledger.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FeesTest {
  @Test
  void isFreeForNothing() {
    assertEquals(0, Fees.fee(0));
  }
}
