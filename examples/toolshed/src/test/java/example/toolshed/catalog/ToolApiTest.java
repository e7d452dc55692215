package example.toolshed.catalog;

import static org.hamcrest.Matchers.contains;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import example.toolshed.Fixtures;
import example.toolshed.WebSlice;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;

class ToolApiTest extends WebSlice {
    @Test
    void showsATool() throws Exception {
        when(catalog.byCode("GD-001")).thenReturn(Fixtures.shears());

        mvc.perform(get("/api/tools/GD-001"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.name").value("Hedge shears"))
                .andExpect(jsonPath("$.daily_rate").value(1.0))
                .andExpect(jsonPath("$.induction").value(false));
    }

    @Test
    void namesTheInvalidFields() throws Exception {
        mvc.perform(post("/api/tools").contentType(MediaType.APPLICATION_JSON).content("""
                {"code": "drill", "name": " ", "category": "POWER", "dailyRate": -1}
                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.fields", contains("code", "dailyRate", "name")));
        verifyNoInteractions(catalog);
    }

    @Test
    void retiresATool() throws Exception {
        mvc.perform(delete("/api/tools/GD-001")).andExpect(status().isNoContent());
        verify(catalog).retire("GD-001");
    }
}
