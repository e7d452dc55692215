package example.toolshed.catalog;

import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import example.toolshed.Fixtures;
import example.toolshed.WholeApplication;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;

class CatalogFlowTest extends WholeApplication {
    @Test
    void anAddedToolCanBeFound() throws Exception {
        mvc.perform(post("/api/tools").contentType(MediaType.APPLICATION_JSON)
                        .content(Fixtures.text("catalog/new-tool.json")))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/api/tools/GD-003"));

        mvc.perform(get("/tools").param("q", "aerator"))
                .andExpect(content().string(containsString("Lawn aerator")));
    }

    @Test
    void listsWhatIsOnTheShelf() throws Exception {
        mvc.perform(get("/api/tools/available"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$[*].code", contains("GD-001", "HD-001", "PW-002")));
    }

    @Test
    void filtersByCategory() throws Exception {
        mvc.perform(get("/tools").param("category", "GARDEN"))
                .andExpect(content().string(containsString("Wheelbarrow")))
                .andExpect(content().string(not(containsString("Claw hammer"))));
    }

    @Test
    void exportsTheCatalogue() throws Exception {
        mvc.perform(get("/api/tools/export"))
                .andExpect(status().isOk())
                .andExpect(content().string(containsString("PW-002;Hammer drill;POWER;4.50")));
    }
}
