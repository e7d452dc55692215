package platform;

import static org.junit.jupiter.api.Assertions.*;

import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SoftAssertionsExtension.class)
class SoftTest {
    @Test
    void injected(SoftAssertions softly) {
        softly.assertThat(Fare.total(2, false)).isEqualTo(300);
        softly.assertThat(Fare.total(2, true)).isEqualTo(420); // injected fails here
        softly.assertThat(Fare.total(3, false)).isEqualTo(350);
    }

    @Test
    void byHand() {
        SoftAssertions softly = new SoftAssertions();
        softly.assertThat(Fare.total(2, true)).isEqualTo(420); // byHand fails here
        softly.assertThat(Fare.total(3, true)).isEqualTo(480);
        softly.assertAll();
    }

    @Test
    void inLambda() {
        SoftAssertions.assertSoftly(softly -> {
            softly.assertThat(Fare.total(2, false)).isEqualTo(300);
            softly.assertThat(Fare.total(2, true)).isEqualTo(420); // inLambda fails here
        });
    }

    @Test
    void grouped() {
        assertAll(
            () -> assertEquals(300, Fare.total(2, false)),
            () -> assertEquals(420, Fare.total(2, true)), // grouped fails here
            () -> assertEquals(480, Fare.total(3, true)));
    }
}
