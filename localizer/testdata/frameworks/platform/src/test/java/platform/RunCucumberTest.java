package platform;

import org.junit.platform.suite.api.*;

@Suite
@IncludeEngines("cucumber")
@SelectPackages("taxi")
@ConfigurationParameter(key = "cucumber.glue", value = "platform.steps")
class RunCucumberTest {}
