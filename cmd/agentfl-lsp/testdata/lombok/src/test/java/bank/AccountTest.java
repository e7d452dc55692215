package bank;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class AccountTest {
  private final Account account = Account.builder().owner("a").balance(Money.of(100)).build();

  @Test
  void paysOut() {
    assertEquals(Money.of(70), account.withdraw(Money.of(30)));
  }

  @Test
  void chargesForAnOverdraft() {
    assertEquals(Money.of(-80), account.withdraw(Money.of(130)));
  }
}
