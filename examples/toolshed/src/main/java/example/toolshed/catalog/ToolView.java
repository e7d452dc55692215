package example.toolshed.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;

public record ToolView(
        String code,
        String name,
        Category category,
        @JsonProperty("daily_rate") BigDecimal dailyRate,
        boolean induction) {

    static ToolView of(Tool tool) {
        return new ToolView(tool.getCode(), tool.getName(), tool.getCategory(), tool.getDailyRate(),
                tool.getCategory().needsInduction());
    }
}
