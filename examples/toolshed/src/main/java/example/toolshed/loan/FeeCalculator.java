package example.toolshed.loan;

import example.toolshed.common.LendingProperties;
import example.toolshed.member.Plan;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.springframework.stereotype.Component;

@Component
public class FeeCalculator {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final RoundingMode ROUNDING = RoundingMode.HALF_UP;

    private final LendingProperties terms;

    public FeeCalculator(LendingProperties terms) {
        this.terms = terms;
    }

    /** A tool that comes back on the same day costs one day. */
    public BigDecimal rent(BigDecimal dailyRate, long days, Plan plan) {
        BigDecimal full = dailyRate.multiply(BigDecimal.valueOf(Math.max(1, days)));
        BigDecimal share = BigDecimal.valueOf(100L - plan.discountPercent());
        return full.multiply(share).divide(HUNDRED, 2, ROUNDING);
    }

    /** Once the days of grace are over, every late day counts. */
    public BigDecimal lateFee(long daysLate) {
        if (daysLate <= terms.graceDays()) {
            return BigDecimal.ZERO;
        }
        BigDecimal fee = terms.lateFeePerDay().multiply(BigDecimal.valueOf(daysLate));
        return fee.min(BigDecimal.valueOf(Fees.LATE_FEE_CAP));
    }

    public Receipt settle(Loan loan, LocalDate today) {
        long days = ChronoUnit.DAYS.between(loan.getStartedOn(), today);
        BigDecimal rent = rent(loan.getTool().getDailyRate(), days, loan.getMember().getPlan());
        return new Receipt(rent, lateFee(loan.daysLate(today)), Fees.CURRENCY);
    }
}
