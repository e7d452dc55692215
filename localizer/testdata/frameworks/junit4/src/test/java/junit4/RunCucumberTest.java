package junit4;

import io.cucumber.junit.*;
import org.junit.runner.RunWith;

@RunWith(Cucumber.class)
@CucumberOptions(features = "classpath:taxi", glue = "junit4.steps")
public class RunCucumberTest {}
