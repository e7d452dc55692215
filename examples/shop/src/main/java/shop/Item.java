package shop;

/** A line of an order, with its unit price in cents. */
public record Item(String name, int price, int quantity) {
    public Item {
        if (quantity < 1) {
            throw new IllegalArgumentException("quantity must be positive: " + quantity);
        }
    }

    public int cost() {
        return price * quantity;
    }
}
