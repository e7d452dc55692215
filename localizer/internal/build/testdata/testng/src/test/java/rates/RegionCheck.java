package rates;

import org.testng.Assert;
import org.testng.annotations.Parameters;
import org.testng.annotations.Test;

public class RegionCheck {
  @Test
  @Parameters("region")
  public void hasTheSuitesParameter(String region) {
    Assert.assertEquals(region, "eu");
  }
}
