package example.toolshed;

import example.toolshed.catalog.Category;
import example.toolshed.catalog.Tool;
import example.toolshed.common.LendingProperties;
import example.toolshed.member.Member;
import example.toolshed.member.Plan;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.springframework.core.io.ClassPathResource;
import org.springframework.test.util.ReflectionTestUtils;

/** Objects that several tests need. */
public final class Fixtures {
    /** A Thursday, a week before a holiday. */
    public static final LocalDate TODAY = LocalDate.of(2025, 4, 24);
    public static final Clock CLOCK = Clock.fixed(TODAY.atTime(10, 0).toInstant(ZoneOffset.UTC), ZoneOffset.UTC);
    public static final LendingProperties TERMS = new LendingProperties(7, 1, 2, new BigDecimal("1.50"));

    private Fixtures() {
    }

    public static Tool drill() {
        return new Tool("PW-001", "Cordless drill", Category.POWER, new BigDecimal("3.00"));
    }

    public static Tool shears() {
        return new Tool("GD-001", "Hedge shears", Category.GARDEN, new BigDecimal("1.00"));
    }

    public static Member ben() {
        Member member = new Member("Ben Okafor", "ben@example.org", Plan.BASIC);
        ReflectionTestUtils.setField(member, "id", 2L);
        return member;
    }

    public static String text(String resource) throws IOException {
        return new ClassPathResource(resource).getContentAsString(StandardCharsets.UTF_8);
    }
}
