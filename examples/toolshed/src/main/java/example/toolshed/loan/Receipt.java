package example.toolshed.loan;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;

public record Receipt(BigDecimal rent, BigDecimal lateFee, String currency) {
    @JsonProperty
    public BigDecimal total() {
        return rent.add(lateFee);
    }
}
