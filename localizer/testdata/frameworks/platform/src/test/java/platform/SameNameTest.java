package platform;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

class SameNameTest {
    @ParameterizedTest(name = "a ride")
    @CsvSource({"2, false, 300", "2, true, 420", "3, true, 480", "3, false, 350"})
    void prices(int km, boolean night, int price) { assertEquals(price, Fare.total(km, night)); }
}
