package shop;

/** A percentage off any order of at least a minimum amount. */
public record Coupon(String code, int percent, int minimum) {
    public Coupon {
        if (percent < 0 || percent > 100) {
            throw new IllegalArgumentException("percent out of range: " + percent);
        }
    }

    /** Tells whether an order of this amount is large enough. */
    public boolean appliesTo(int amount) {
        return amount >= minimum;
    }
}
