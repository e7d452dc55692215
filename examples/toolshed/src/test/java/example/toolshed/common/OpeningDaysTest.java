package example.toolshed.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OpeningDaysTest {
    private final OpeningDays days = new OpeningDays(Set.of(LocalDate.of(2025, 4, 21)));

    @Test
    void isOpenOnSaturdays() {
        assertThat(days.isOpen(LocalDate.of(2025, 4, 19))).isTrue();
    }

    @Test
    void skipsASundayAndTheHolidayAfterIt() {
        assertThat(days.nextOpen(LocalDate.of(2025, 4, 20))).isEqualTo("2025-04-22");
    }
}
