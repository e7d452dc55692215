package platform;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.*;

abstract class TariffContract {
    abstract int price(int km);

    @Nested
    class ShortRide {
        @Test void costsByDay() { assertTrue(Fare.total(0, false) > 0); }

        @Test void growsByFifty() { assertTrue(price(2) - price(1) >= 50); }
    }
}
