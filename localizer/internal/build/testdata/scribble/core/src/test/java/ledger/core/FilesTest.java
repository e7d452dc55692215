package ledger.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  @ParameterizedTest
  @ValueSource(strings = {
    "large.bin", "src/test/large.bin", "ignored/wanted.bin", "hard.bin", "to-large", "to-small", "to-folder/file.txt",
    "to-project/pom.txt", "../../beside.txt", "../../beside/file.txt", "../../../above/file.txt"
  })
  void readsThenWrites(String name) throws Exception {
    Path path = Paths.get(name);
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      assertEquals("user's", file.readLine());
      file.seek(0);
      file.writeBytes("test's");
    }
    Files.write(path.resolveSibling("made by a test"), new byte[1]);
  }

  @Test
  void deletes() throws Exception {
    Files.delete(Paths.get("../../beside/doomed.txt"));
    Files.delete(Paths.get("to-folder", "doomed.txt"));
  }
}
