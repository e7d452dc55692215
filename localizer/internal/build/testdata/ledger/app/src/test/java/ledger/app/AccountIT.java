package ledger.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class AccountIT {
  @Test
  void chargesLargeFee() {
    assertEquals(1020, Account.charge(1000));
  }
}
