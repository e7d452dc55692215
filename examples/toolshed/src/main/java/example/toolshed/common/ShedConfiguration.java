package example.toolshed.common;

import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.Resource;

@Configuration
@EnableConfigurationProperties(LendingProperties.class)
public class ShedConfiguration {
    @Bean
    Clock clock() {
        return Clock.systemDefaultZone();
    }

    @Bean
    OpeningDays openingDays(@Value("${shed.holidays}") Resource holidays) throws IOException {
        try (InputStream xml = holidays.getInputStream()) {
            return OpeningDays.read(xml);
        }
    }
}
