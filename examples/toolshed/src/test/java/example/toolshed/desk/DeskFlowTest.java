package example.toolshed.desk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.model;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.redirectedUrl;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import example.toolshed.WholeApplication;
import example.toolshed.notice.Notice;
import org.junit.jupiter.api.Test;

class DeskFlowTest extends WholeApplication {
    @Test
    void showsWhatNeedsAttention() throws Exception {
        mvc.perform(get("/desk"))
                .andExpect(status().isOk())
                .andExpect(content().string(containsString("Cordless drill with Ada Brook")))
                .andExpect(content().string(containsString("Cleo Marsh: 26.00")));
    }

    @Test
    void showsTwoFavourites() throws Exception {
        mvc.perform(get("/desk"))
                .andExpect(model().attribute("favourites", hasSize(2)))
                .andExpect(content().string(containsString("Cordless drill (3)")));
    }

    @Test
    void remindsThoseWhoAreLate() throws Exception {
        mvc.perform(post("/desk/reminders")).andExpect(redirectedUrl("/desk"));

        assertThat(outbox.drain()).extracting(Notice::text)
                .containsExactly("Cordless drill was due on 2025-04-19. Please don't forget it.");
    }
}
