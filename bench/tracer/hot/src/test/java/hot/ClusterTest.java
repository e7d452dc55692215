package hot;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;

/** The last test fails, and calls a getter that those before it made hot. */
@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class ClusterTest {
  @Test
  public void aPairsTheMasses() {
    assertTrue(new Cluster(50_000).pairedMass() > 0);
  }

  @Test
  public void bMeasuresTheSpread() {
    assertEquals(1.0 / 3, new Cluster(30_000).spread(), 0.01);
  }

  @Test
  public void cMergesTwoBodies() {
    assertEquals(7, Cluster.merged(new Body(0, 0, 3), new Body(1, 1, 4)));
  }
}
