package testng;

import org.testng.annotations.Test;
import org.testng.asserts.SoftAssert;

public class SoftTest {
    @Test
    public void softAssert() {
        SoftAssert softly = new SoftAssert();
        softly.assertEquals(Fare.total(2, false), 300);
        softly.assertEquals(Fare.total(2, true), 420);
        softly.assertAll(); // TestNG tells only of this line.
    }
}
