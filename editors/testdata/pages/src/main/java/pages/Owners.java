package pages;

import web.Get;
import web.View;

public class Owners {
    @Get("/owners")
    public View list() {
        return new View("owner");
    }

    @Get("/about")
    public View about() {
        return new View("about");
    }
}
