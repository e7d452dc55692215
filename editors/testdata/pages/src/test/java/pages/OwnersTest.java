package pages;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import web.Browser;

class OwnersTest {
    @Test
    void listsOwners() {
        assertEquals(200, Browser.get("/owners").status());
    }
}
