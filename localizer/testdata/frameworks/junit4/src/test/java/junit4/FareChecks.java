package junit4;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class FareChecks {
    @Test public void day() { assertEquals(300, Fare.total(2, false)); }

    @Test public void night() { assertEquals(420, Fare.total(2, true)); }
}
