package example.toolshed.loan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import example.toolshed.WholeApplication;
import example.toolshed.notice.Notice;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.ResultActions;

class LoanFlowTest extends WholeApplication {
    private ResultActions borrow(long member, String tool) throws Exception {
        return mvc.perform(post("/api/loans").contentType(MediaType.APPLICATION_JSON)
                .content("{\"member\": " + member + ", \"tool\": \"" + tool + "\"}"));
    }

    @Test
    void aLoanIsNeverDueOnAHoliday() throws Exception {
        borrow(1, "PW-002")
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.dueOn").value("2025-05-02"));
    }

    @Test
    void aLentToolCannotBeBorrowed() throws Exception {
        borrow(1, "GD-002")
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("Wheelbarrow is not on the shelf."));
    }

    @Test
    void debtsMustBePaidFirst() throws Exception {
        borrow(3, "HD-001")
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.code").value("loan.debt"));
    }

    @Test
    void aRenewalAddsAWeek() throws Exception {
        mvc.perform(post("/api/loans/6/renewal"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.dueOn").value("2025-05-05"));
    }

    @Test
    void aLateReturnIsChargedAndConfirmed() throws Exception {
        mvc.perform(post("/api/loans/4/return"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.lateFee").value(7.5))
                .andExpect(jsonPath("$.total").value(34.5));

        assertThat(outbox.drain()).containsExactly(new Notice("desk@toolshed.example", "ada@example.org",
                "Thanks for returning Cordless drill. We charged 34.50 EUR."));
    }

    @Test
    void listsOverdueLoans() throws Exception {
        mvc.perform(get("/api/loans/overdue")).andExpect(jsonPath("$[*].tool", contains("PW-001")));
    }
}
