package bank;

import lombok.Value;

@Value(staticConstructor = "of")
class Money {
  long cents;

  Money minus(Money other) {
    return of(cents - other.getCents());
  }
}
