package nameless;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

class RowsTest {
    record Trip(int km, boolean night, int price) {}

    static Trip[] trips() { return new Trip[] {new Trip(1, false, 250), new Trip(2, true, 420), new Trip(3, false, 350)}; }

    @ParameterizedTest
    @MethodSource("trips")
    void prices(Trip t) { assertEquals(t.price, Fare.total(t.km, t.night)); }
}
