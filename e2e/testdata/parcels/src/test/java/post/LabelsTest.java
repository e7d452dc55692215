package post;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LabelsTest {
  @Test
  void shortName() {
    assertEquals("Ann Lee 25 g", Labels.address(" Ann Lee ", 1));
  }

  @Test
  void longName() {
    assertEquals("Annabel. 35 g", Labels.address("Annabelle Lee", 3));
  }

  @Test
  void number() {
    assertEquals("1234-2", Labels.number("1234"));
  }
}
