package platform;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.*;

class DayChecks {
    @Test void night() { assertEquals(200, Fare.total(0, false)); }
}
