package junit4;

import io.cucumber.junit.*;
import org.junit.runner.RunWith;

@RunWith(Cucumber.class)
@CucumberOptions(features = "classpath:bus", glue = "junit4.steps")
public class BusTest {}
