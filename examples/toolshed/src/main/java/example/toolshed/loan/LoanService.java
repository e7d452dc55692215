package example.toolshed.loan;

import example.toolshed.catalog.CatalogService;
import example.toolshed.catalog.Tool;
import example.toolshed.common.LendingProperties;
import example.toolshed.common.NotFoundException;
import example.toolshed.common.OpeningDays;
import example.toolshed.common.RuleException;
import example.toolshed.member.Member;
import example.toolshed.member.MemberService;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
public class LoanService {
    private static final Logger LOG = LoggerFactory.getLogger(LoanService.class);

    private final LoanRepository loans;
    private final CatalogService catalog;
    private final MemberService members;
    private final FeeCalculator fees;
    private final OpeningDays openingDays;
    private final LendingProperties terms;
    private final ApplicationEventPublisher events;
    private final Clock clock;

    public LoanService(LoanRepository loans, CatalogService catalog, MemberService members, FeeCalculator fees,
            OpeningDays openingDays, LendingProperties terms, ApplicationEventPublisher events, Clock clock) {
        this.loans = loans;
        this.catalog = catalog;
        this.members = members;
        this.fees = fees;
        this.openingDays = openingDays;
        this.terms = terms;
        this.events = events;
        this.clock = clock;
    }

    public Loan borrow(long memberId, String toolCode) {
        Member member = members.byId(memberId);
        Tool tool = catalog.byCode(toolCode);
        checkTool(tool);
        checkMember(member, tool);
        LocalDate today = LocalDate.now(clock);
        LOG.debug("Lending {} to {}", toolCode, memberId);
        return loans.save(new Loan(tool, member, today, dueAfter(today)));
    }

    private void checkTool(Tool tool) {
        if (tool.isRetired() || loans.existsByToolAndReturnedOnIsNull(tool)) {
            throw new RuleException("loan.unavailable", tool.getName());
        }
    }

    private void checkMember(Member member, Tool tool) {
        if (tool.getCategory().needsInduction() && !member.isInducted()) {
            throw new RuleException("loan.induction", tool.getName());
        }
        if (member.getBalance().compareTo(BigDecimal.valueOf(Fees.CREDIT_LIMIT)) > 0) {
            throw new RuleException("loan.debt", member.getName());
        }
        if (loans.countByMemberAndReturnedOnIsNull(member) >= member.getPlan().maxLoans()) {
            throw new RuleException("loan.limit", member.getName());
        }
    }

    public Loan renew(long loanId) {
        Loan loan = open(loanId);
        if (loan.getRenewals() >= terms.maxRenewals() || loan.daysLate(LocalDate.now(clock)) > 0) {
            throw new RuleException("loan.renewal", loan.getTool().getName());
        }
        loan.renew(dueAfter(loan.getDueOn()));
        return loan;
    }

    public Receipt giveBack(long loanId) {
        Loan loan = open(loanId);
        LocalDate today = LocalDate.now(clock);
        Receipt receipt = fees.settle(loan, today);
        loan.close(today);
        loan.getMember().charge(receipt.total());
        events.publishEvent(new ToolReturned(loan.getMember().getEmail(), loan.getTool().getName(), receipt));
        return receipt;
    }

    public List<Loan> openLoans(long memberId) {
        return loans.findByMemberIdAndReturnedOnIsNullOrderByDueOn(memberId);
    }

    public List<Loan> overdue() {
        return loans.findOverdue(LocalDate.now(clock));
    }

    private Loan open(long loanId) {
        return loans.findById(loanId)
                .filter(Loan::isOpen)
                .orElseThrow(() -> new NotFoundException("open loan", loanId));
    }

    private LocalDate dueAfter(LocalDate day) {
        return openingDays.nextOpen(day.plusDays(terms.loanDays()));
    }
}
