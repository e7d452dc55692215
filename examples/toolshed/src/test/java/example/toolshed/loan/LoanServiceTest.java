package example.toolshed.loan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import example.toolshed.Fixtures;
import example.toolshed.catalog.CatalogService;
import example.toolshed.catalog.Tool;
import example.toolshed.common.OpeningDays;
import example.toolshed.member.Member;
import example.toolshed.member.MemberService;
import java.time.LocalDate;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;
import org.springframework.context.ApplicationEventPublisher;

@ExtendWith(MockitoExtension.class)
class LoanServiceTest {
    private final Member ben = Fixtures.ben();
    private final Tool shears = Fixtures.shears();

    @Mock
    private LoanRepository loans;

    @Mock
    private CatalogService catalog;

    @Mock
    private MemberService members;

    @Mock
    private ApplicationEventPublisher events;

    private LoanService service;

    @BeforeEach
    void createService() {
        service = new LoanService(loans, catalog, members, new FeeCalculator(Fixtures.TERMS),
                new OpeningDays(Set.of()), Fixtures.TERMS, events, Fixtures.CLOCK);
    }

    private void benAsksFor(Tool tool) {
        when(members.byId(2)).thenReturn(ben);
        when(catalog.byCode(tool.getCode())).thenReturn(tool);
    }

    private Loan loanDueIn(int days) {
        LocalDate due = Fixtures.TODAY.plusDays(days);
        Loan loan = new Loan(shears, ben, due.minusDays(7), due);
        when(loans.findById(9L)).thenReturn(Optional.of(loan));
        return loan;
    }

    @Test
    void lendsForAWeek() {
        benAsksFor(shears);
        when(loans.save(any())).thenAnswer(call -> call.getArgument(0));

        assertThat(service.borrow(2, "GD-001").getDueOn()).isEqualTo("2025-05-01");
    }

    @Test
    void powerToolsNeedTheInduction() {
        benAsksFor(Fixtures.drill());

        assertThatThrownBy(() -> service.borrow(2, "PW-001")).hasMessageStartingWith("loan.induction");
    }

    @Test
    void thePlanLimitsOpenLoans() {
        benAsksFor(shears);
        when(loans.countByMemberAndReturnedOnIsNull(ben)).thenReturn(2L);

        assertThatThrownBy(() -> service.borrow(2, "GD-001")).hasMessageStartingWith("loan.limit");
    }

    @Test
    void renewsTwiceAndNoMore() {
        Loan loan = loanDueIn(1);
        service.renew(9);
        service.renew(9);

        assertThat(loan.getDueOn()).isEqualTo("2025-05-09");
        assertThatThrownBy(() -> service.renew(9)).hasMessageStartingWith("loan.renewal");
    }

    @Test
    void chargesRentAndLateFee() {
        Loan loan = loanDueIn(-3);

        Receipt receipt = service.giveBack(9);

        assertThat(ben.getBalance()).isEqualByComparingTo("14.50");
        assertThat(loan.isOpen()).isFalse();
        verify(events).publishEvent(new ToolReturned("ben@example.org", "Hedge shears", receipt));
    }
}
