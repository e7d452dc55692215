package example.toolshed.member;

import static org.hamcrest.Matchers.containsString;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import example.toolshed.WholeApplication;
import org.junit.jupiter.api.Test;

class MemberFlowTest extends WholeApplication {
    @Test
    void showsLoansAndBalance() throws Exception {
        mvc.perform(get("/members/2"))
                .andExpect(status().isOk())
                .andExpect(content().string(containsString("You owe 4.50.")))
                .andExpect(content().string(containsString("<time>24.04.2025</time>")));
    }

    @Test
    void signsUp() throws Exception {
        mvc.perform(post("/members/new").param("name", "dora quill").param("email", "dora@example.garden")
                        .param("age", "52"))
                .andExpect(status().is3xxRedirection());
    }

    @Test
    void knowsAnAddressInAnyCase() throws Exception {
        mvc.perform(post("/members/new").param("name", "Ada").param("email", "ADA@example.org").param("age", "40"))
                .andExpect(content().string(containsString("ada@example.org is already a member.")));
    }
}
