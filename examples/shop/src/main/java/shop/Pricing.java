package shop;

/** Works out prices, in cents. */
public final class Pricing {
    private static final int FREE_SHIPPING_FROM = 5000;

    private Pricing() {}

    /**
     * Returns the amount after the coupon, if there is one, has been taken off.
     */
    public static int discounted(int amount, Coupon coupon) {
        int discount = 0;
        if (coupon != null && coupon.appliesTo(amount)) {
            discount = amount * (coupon.percent() / 100);
        }
        return amount - discount;
    }

    /** Returns the cost of shipping an order of this amount. */
    public static int shipping(int amount) {
        if (amount == 0 || amount >= FREE_SHIPPING_FROM) {
            return 0;
        }
        return 495;
    }
}
