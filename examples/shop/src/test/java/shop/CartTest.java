package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CartTest {
    private static Cart bookAndPen() {
        Cart cart = new Cart();
        cart.add(new Item("book", 1000, 1));
        cart.add(new Item("pen", 50, 1));
        return cart;
    }

    @Test
    void startsEmpty() {
        assertEquals(0, new Cart().amountDue());
    }

    @Test
    void sumsItems() {
        assertEquals(1050, bookAndPen().total());
    }

    @Test
    void removesItems() {
        Cart cart = bookAndPen();
        cart.remove("pen");
        assertEquals(1000, cart.total());
    }

    @Test
    void appliesCoupon() {
        Cart cart = bookAndPen();
        cart.redeem(new Coupon("SPRING", 20, 500));
        assertEquals(840, cart.total());
    }

    @Test
    void ignoresCouponBelowItsMinimum() {
        Cart cart = bookAndPen();
        cart.redeem(new Coupon("BULK", 20, 2000));
        assertEquals(1050, cart.total());
    }

    @Test
    void addsShipping() {
        assertEquals(1545, bookAndPen().amountDue());
    }
}
