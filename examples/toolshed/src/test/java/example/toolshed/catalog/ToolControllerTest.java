package example.toolshed.catalog;

import static org.hamcrest.Matchers.containsString;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import example.toolshed.Fixtures;
import example.toolshed.WebSlice;
import example.toolshed.common.NotFoundException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ToolControllerTest extends WebSlice {
    @Test
    void listsToolsWithLinks() throws Exception {
        when(catalog.browse(null, null)).thenReturn(List.of(Fixtures.drill(), Fixtures.shears()));

        mvc.perform(get("/tools"))
                .andExpect(status().isOk())
                .andExpect(content().string(containsString("<a href=\"/tools/PW-001\">Cordless drill</a>")))
                .andExpect(content().string(containsString("Power tools")))
                .andExpect(content().string(containsString("2 tools")));
    }

    @Test
    void saysWhenNothingMatches() throws Exception {
        mvc.perform(get("/tools").param("q", "anvil"))
                .andExpect(content().string(containsString("No tool matches.")));
        verify(catalog).browse("anvil", null);
    }

    @Test
    void speaksGerman() throws Exception {
        mvc.perform(get("/tools").header("Accept-Language", "de"))
                .andExpect(content().string(containsString("Unsere Werkzeuge")));
    }

    @Test
    void warnsOfTheInduction() throws Exception {
        when(catalog.byCode("PW-001")).thenReturn(Fixtures.drill());

        mvc.perform(get("/tools/PW-001"))
                .andExpect(status().isOk())
                .andExpect(content().string(containsString("3.00 a day")))
                .andExpect(content().string(containsString("Needs a safety induction")));
    }

    @Test
    void answers404ForAnUnknownTool() throws Exception {
        when(catalog.byCode("XX-000")).thenThrow(new NotFoundException("tool", "XX-000"));

        mvc.perform(get("/tools/XX-000")).andExpect(status().isNotFound());
    }
}
