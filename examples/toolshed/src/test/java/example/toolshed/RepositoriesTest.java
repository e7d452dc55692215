package example.toolshed;

import static org.assertj.core.api.Assertions.assertThat;

import example.toolshed.catalog.Tool;
import example.toolshed.catalog.ToolRepository;
import example.toolshed.loan.Loan;
import example.toolshed.loan.LoanRepository;
import example.toolshed.member.Member;
import example.toolshed.member.MemberRepository;
import example.toolshed.member.Plan;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;

/** The queries, on the rows of data.sql. */
@DataJpaTest(showSql = false)
class RepositoriesTest {
    @Autowired
    private ToolRepository tools;

    @Autowired
    private MemberRepository members;

    @Autowired
    private LoanRepository loans;

    @Test
    void searchIgnoresCaseAndRetiredTools() {
        assertThat(tools.search("DRILL")).extracting(Tool::getName).containsExactly("Cordless drill", "Hammer drill");
    }

    @Test
    void sixToolsAreInUse() {
        assertThat(tools.findByRetiredFalseOrderByNameAsc()).hasSize(6).first()
                .extracting(Tool::getName).isEqualTo("Claw hammer");
    }

    @Test
    void theLargestDebtComesFirst() {
        assertThat(members.findByBalanceGreaterThanOrderByBalanceDesc(BigDecimal.ZERO))
                .extracting(Member::getName).containsExactly("Cleo Marsh", "Ben Okafor");
    }

    @Test
    void countsMembersByPlan() {
        assertThat(members.countByPlan(Plan.TRADE)).isOne();
    }

    @Test
    void aLoanIsNotOverdueOnItsLastDay() {
        assertThat(loans.findOverdue(Fixtures.TODAY)).extracting(Loan::getId).containsExactly(4L);
    }

    @Test
    void openLoansComeByDueDate() {
        assertThat(loans.findByMemberIdAndReturnedOnIsNullOrderByDueOn(1)).extracting(Loan::getId)
                .containsExactly(4L, 6L);
    }
}
