package example.toolshed.loan;

import static org.assertj.core.api.Assertions.assertThat;

import example.toolshed.Fixtures;
import example.toolshed.member.Plan;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class FeeCalculatorTest {
    private final FeeCalculator fees = new FeeCalculator(Fixtures.TERMS);

    @ParameterizedTest
    @CsvFileSource(resources = "/fees/rents.csv", numLinesToSkip = 1)
    void rentDependsOnDaysAndPlan(BigDecimal rate, long days, Plan plan, BigDecimal rent) {
        assertThat(fees.rent(rate, days, plan)).isEqualByComparingTo(rent);
    }

    @Test
    void aDayOfGraceIsFree() {
        assertThat(fees.lateFee(1)).isZero();
    }

    @Test
    void afterThatEveryDayCounts() {
        assertThat(fees.lateFee(2)).isEqualByComparingTo("3.00");
    }

    @Test
    void theLateFeeHasACap() {
        assertThat(fees.lateFee(90)).isEqualByComparingTo("30");
    }
}
