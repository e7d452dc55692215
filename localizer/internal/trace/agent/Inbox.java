package java.agentfl;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Arrays;

/** The folder where the standing option's files wait until a localizer takes them. */
final class Inbox {
  /** Older files go once newer ones hold this much, since nothing may be reading them. */
  private static final long MOST_BYTES = 256L << 20;

  private Inbox() {}

  /** Makes the folder anew if the cache was deleted, and keeps it small. */
  static void prepare(File folder) {
    if (folder.mkdirs()) {
      // Traces hold values, so they are for their owner alone.
      folder.setExecutable(false, false);
      folder.setExecutable(true, true);
    }
    File[] files = folder.listFiles();
    if (files == null) {
      return;
    }
    Arrays.sort(files);
    long bytes = 0;
    for (int i = files.length - 1; i >= 0; i--) {
      if (bytes > MOST_BYTES) {
        files[i].delete();
      }
      bytes += files[i].length();
    }
  }

  /** Shows readers that the JVM lives, until it ends in any way. On Windows an open file shows that. */
  static void hold(FileOutputStream file) {
    try {
      if (File.separatorChar == '/') {
        file.getChannel().tryLock();
      }
    } catch (IOException noLocks) {
      // Readers then go by the file's age.
    }
  }
}
