package ledger.app;

import ledger.core.Fees;

final class Account {
  private Account() {}

  static int charge(int cents) {
    return cents + Fees.fee(cents);
  }
}
