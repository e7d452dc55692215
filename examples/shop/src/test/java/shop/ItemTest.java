package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class ItemTest {
    @Test
    void multipliesByQuantity() {
        assertEquals(150, new Item("pen", 50, 3).cost());
    }

    @Test
    void rejectsZeroQuantity() {
        assertThrows(IllegalArgumentException.class, () -> new Item("pen", 50, 0));
    }
}
