package hot;

/** A point mass, with the tiny getters that a JIT inlines to nothing. */
public final class Body {
  private final double x;
  private final double y;
  private final int mass;

  public Body(double x, double y, int mass) {
    this.x = x;
    this.y = y;
    this.mass = mass;
  }

  public double x() {
    return x;
  }

  public double y() {
    return y;
  }

  public int mass() {
    return mass;
  }

  public double squaredDistanceTo(Body other) {
    return (x() - other.x()) * (x() - other.x()) + (y() - other.y()) * (y() - other.y());
  }
}
