package junit4;

import static org.hamcrest.CoreMatchers.is;

import org.junit.*;
import org.junit.rules.ErrorCollector;

public class SoftTest {
    @Rule public ErrorCollector errors = new ErrorCollector();

    @Test
    public void collected() {
        errors.checkThat(Fare.total(2, false), is(300));
        errors.checkThat(Fare.total(2, true), is(420)); // collected fails here
        errors.checkThat(Fare.total(3, true), is(480));
    }
}
