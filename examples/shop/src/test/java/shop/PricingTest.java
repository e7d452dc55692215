package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PricingTest {
    @Test
    void keepsAmountWithNoCoupon() {
        assertEquals(1050, Pricing.discounted(1050, null));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 495", "4999, 495", "5000, 0"})
    void shipsLargeOrdersFree(int amount, int cost) {
        assertEquals(cost, Pricing.shipping(amount));
    }
}
