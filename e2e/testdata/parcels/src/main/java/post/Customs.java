package post;

public final class Customs {
  public static final int FREE_GRAMS = 1000;

  private Customs() {}

  public static int duty(Parcel parcel) {
    if (parcel.getZone() != Zone.FAR) {
      return 0;
    }
    return Math.max(0, parcel.getBilledGrams() - FREE_GRAMS) / 10;
  }
}
