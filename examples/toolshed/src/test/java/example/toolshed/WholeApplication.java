package example.toolshed;

import example.toolshed.notice.Outbox;
import java.time.Clock;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.transaction.annotation.Transactional;

/** The whole application on a fixed day. Its heirs share one context, and each test is rolled back. */
@SpringBootTest
@AutoConfigureMockMvc
@Transactional
@Import(WholeApplication.FixedDay.class)
public abstract class WholeApplication {
    @Autowired
    protected MockMvc mvc;

    @Autowired
    protected Outbox outbox;

    @BeforeEach
    void emptyOutbox() {
        outbox.drain();
    }

    @TestConfiguration
    static class FixedDay {
        @Bean
        @Primary
        Clock fixedClock() {
            return Fixtures.CLOCK;
        }
    }
}
