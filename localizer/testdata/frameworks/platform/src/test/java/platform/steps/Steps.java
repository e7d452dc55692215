package platform.steps;

import static org.junit.jupiter.api.Assertions.*;

import io.cucumber.java.en.*;
import platform.Fare;

public class Steps {
    int price;

    @When("I ride {int} km by {word}")
    public void ride(int km, String time) { price = Fare.total(km, time.equals("night")); }

    @Then("I pay {int}")
    public void pay(int want) { assertEquals(want, price); }
}
