package platform;

import org.junit.platform.suite.api.*;

@Suite
@IncludeEngines("cucumber")
@SelectPackages("tram")
@ConfigurationParameter(key = "cucumber.glue", value = "platform.steps")
@ConfigurationParameter(key = "cucumber.junit-platform.naming-strategy", value = "surefire")
class SurefireNamesTest {}
