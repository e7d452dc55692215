package example.toolshed.catalog;

import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;

/** A tool as the API and the import take it. */
public record NewTool(
        @NotNull @Pattern(regexp = "[A-Z]{2}-\\d{3}") String code,
        @NotBlank @Size(max = 60) String name,
        @NotNull Category category,
        @NotNull @DecimalMin("0.00") BigDecimal dailyRate) {
}
