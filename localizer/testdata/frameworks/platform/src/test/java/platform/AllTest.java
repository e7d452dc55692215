package platform;

import org.junit.platform.suite.api.*;

@Suite
@SuiteDisplayName("All checks")
@SelectClasses({FareChecks.class, DayChecks.class})
class AllTest {}
