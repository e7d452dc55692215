package post;

public final class Labels {
  private Labels() {}

  public static String address(String name, int sheets) {
    Parcel letter = Parcel.letter(sheets);
    return Texts.shorten(Texts.tidy(name), 8, ".") + " " + letter.getGrams() + " g";
  }

  public static String number(String digits) {
    return digits + "-" + Texts.checkDigit(digits);
  }
}
