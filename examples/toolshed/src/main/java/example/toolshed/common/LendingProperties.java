package example.toolshed.common;

import java.math.BigDecimal;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The terms on which tools are lent. */
@ConfigurationProperties("shed.lending")
public record LendingProperties(int loanDays, int graceDays, int maxRenewals, BigDecimal lateFeePerDay) {
}
