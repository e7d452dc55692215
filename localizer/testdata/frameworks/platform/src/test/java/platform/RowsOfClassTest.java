package platform;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

@ParameterizedClass
@CsvSource({"2, false, 300", "2, true, 420", "3, false, 350", "3, true, 480"})
class RowsOfClassTest {
    @Parameter(0) int km;
    @Parameter(1) boolean night;
    @Parameter(2) int price;

    @Test void prices() { assertEquals(price, Fare.total(km, night)); }
}
