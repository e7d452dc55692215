package shop;

import java.util.ArrayList;
import java.util.List;

/** The items that a customer is about to buy. */
public final class Cart {
    private final List<Item> items = new ArrayList<>();
    private Coupon coupon;

    public void add(Item item) {
        items.add(item);
    }

    public void remove(String name) {
        items.removeIf(item -> item.name().equals(name));
    }

    /** Uses this coupon in place of any earlier one. */
    public void redeem(Coupon newCoupon) {
        coupon = newCoupon;
    }

    /** Returns the cost of the items before any discount. */
    public int subtotal() {
        return items.stream().mapToInt(Item::cost).sum();
    }

    /** Returns the cost of the items after the discount. */
    public int total() {
        return Pricing.discounted(subtotal(), coupon);
    }

    /** Returns what the customer pays, shipping included. */
    public int amountDue() {
        int total = total();
        return total + Pricing.shipping(total);
    }
}
