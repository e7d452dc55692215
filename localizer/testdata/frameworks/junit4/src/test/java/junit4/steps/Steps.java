package junit4.steps;

import static org.junit.Assert.assertEquals;

import io.cucumber.java.en.*;
import junit4.Fare;

public class Steps {
    int price;

    @When("I ride {int} km by {word}")
    public void ride(int km, String time) { price = Fare.total(km, time.equals("night")); }

    @Then("I pay {int}")
    public void pay(int want) { assertEquals(want, price); }
}
