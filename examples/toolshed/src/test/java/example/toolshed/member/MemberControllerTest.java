package example.toolshed.member;

import static org.hamcrest.Matchers.containsString;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.flash;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.model;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.redirectedUrl;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.view;

import example.toolshed.Fixtures;
import example.toolshed.WebSlice;
import org.junit.jupiter.api.Test;

class MemberControllerTest extends WebSlice {
    @Test
    void offersEveryPlan() throws Exception {
        mvc.perform(get("/members/new"))
                .andExpect(status().isOk())
                .andExpect(content().string(containsString("Become a member")))
                .andExpect(content().string(containsString("<option value=\"TRADE\">")));
    }

    @Test
    void leadsANewMemberToTheAccount() throws Exception {
        when(members.signUp(any())).thenReturn(Fixtures.ben());

        mvc.perform(post("/members/new").param("name", "Ben").param("email", "ben@example.org").param("age", "18"))
                .andExpect(redirectedUrl("/members/2"))
                .andExpect(flash().attribute("welcome", true));
    }

    @Test
    void explainsABadAddress() throws Exception {
        mvc.perform(post("/members/new").param("name", "Ben").param("email", "ben").param("age", "30"))
                .andExpect(model().attributeHasFieldErrors("form", "email"))
                .andExpect(content().string(containsString("That is no email address.")));
    }

    @Test
    void refusesChildrenAndTheNameless() throws Exception {
        mvc.perform(post("/members/new").param("name", " ").param("email", "kid@example.org").param("age", "17"))
                .andExpect(view().name("members/signup"))
                .andExpect(model().attributeHasFieldErrors("form", "name", "age"));
    }
}
