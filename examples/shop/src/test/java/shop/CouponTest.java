package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CouponTest {
    @ParameterizedTest
    @CsvSource({"499, false", "500, true", "501, true"})
    void needsItsMinimum(int amount, boolean applies) {
        assertEquals(applies, new Coupon("SPRING", 20, 500).appliesTo(amount));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 101})
    void rejectsPercentOutOfRange(int percent) {
        assertThrows(IllegalArgumentException.class, () -> new Coupon("BAD", percent, 0));
    }
}
