package example.toolshed.common;

import java.io.IOException;
import java.io.InputStream;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;

/** The shed is closed on Sundays and on the holidays of a list. */
public class OpeningDays {
    private static final DayOfWeek WEEKLY_REST = DayOfWeek.SUNDAY;

    private final Set<LocalDate> holidays;

    public OpeningDays(Set<LocalDate> holidays) {
        this.holidays = Set.copyOf(holidays);
    }

    /** Reads XML properties whose keys are dates. */
    public static OpeningDays read(InputStream xml) throws IOException {
        Properties entries = new Properties();
        entries.loadFromXML(xml);
        return new OpeningDays(entries.stringPropertyNames().stream()
                .map(LocalDate::parse)
                .collect(Collectors.toSet()));
    }

    public boolean isOpen(LocalDate day) {
        return day.getDayOfWeek() != WEEKLY_REST && !holidays.contains(day);
    }

    /** Returns the day itself if the shed is open then. */
    public LocalDate nextOpen(LocalDate day) {
        LocalDate candidate = day;
        while (!isOpen(candidate)) {
            candidate = candidate.plusDays(1);
        }
        return candidate;
    }
}
