package platform;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.*;

class FareChecks {
    @Test void day() { assertEquals(300, Fare.total(2, false)); }

    @Test void night() { assertEquals(420, Fare.total(2, true)); }
}
