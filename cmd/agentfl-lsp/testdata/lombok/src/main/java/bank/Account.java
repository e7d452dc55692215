package bank;

import lombok.Builder;
import lombok.Data;
import lombok.NonNull;
import lombok.SneakyThrows;
import lombok.Synchronized;
import lombok.extern.java.Log;
import lombok.val;

@Data
@Builder
@Log
class Account {
  @NonNull private final String owner;

  @Builder.Default private Money fee = Money.of(50);

  private Money balance;

  /** Returns the new balance. An overdraft costs the fee. */
  @Synchronized
  @SneakyThrows
  Money withdraw(@NonNull Money amount) {
    val left = getBalance().minus(amount);
    setBalance(left);
    if (left.getCents() < 0) {
      setBalance(getFee().minus(left));
    }
    log.fine(owner);
    return getBalance();
  }
}
