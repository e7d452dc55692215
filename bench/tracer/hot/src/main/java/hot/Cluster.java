package hot;

import java.util.Random;

/** Sums over all pairs of bodies. */
public final class Cluster {
  private final Body[] bodies;

  public Cluster(int size) {
    Random random = new Random(size);
    bodies = new Body[size];
    for (int i = 0; i < size; i++) {
      bodies[i] = new Body(random.nextDouble(), random.nextDouble(), 1 + random.nextInt(9));
    }
  }

  public long pairedMass() {
    long sum = 0;
    for (Body a : bodies) {
      for (Body b : bodies) {
        sum += a.mass() * b.mass();
      }
    }
    return sum;
  }

  public double spread() {
    double sum = 0;
    for (Body a : bodies) {
      for (Body b : bodies) {
        sum += a.squaredDistanceTo(b);
      }
    }
    return sum / bodies.length / bodies.length;
  }

  /** Injected fault: it should add the masses. */
  public static int merged(Body a, Body b) {
    return a.mass() - b.mass();
  }
}
