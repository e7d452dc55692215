package example.toolshed.loan;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.time.LocalDate;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/loans")
public class LoanApi {
    private final LoanService loans;

    public LoanApi(LoanService loans) {
        this.loans = loans;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    LoanView borrow(@Valid @RequestBody Request request) {
        return LoanView.of(loans.borrow(request.member(), request.tool()));
    }

    @PostMapping("/{id}/renewal")
    LoanView renew(@PathVariable long id) {
        return LoanView.of(loans.renew(id));
    }

    @PostMapping("/{id}/return")
    Receipt giveBack(@PathVariable long id) {
        return loans.giveBack(id);
    }

    @GetMapping("/overdue")
    List<LoanView> overdue() {
        return loans.overdue().stream().map(LoanView::of).toList();
    }

    record Request(@Positive long member, @NotBlank String tool) {
    }

    record LoanView(Long id, String tool, String member, LocalDate dueOn) {
        static LoanView of(Loan loan) {
            return new LoanView(loan.getId(), loan.getTool().getCode(), loan.getMember().getName(), loan.getDueOn());
        }
    }
}
