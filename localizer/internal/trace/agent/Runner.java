package java.agentfl;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;

/**
 * The main class of a trial's JVM. It runs the tests that it is sent, and decides nothing: their
 * outcomes are in the trace file, of which each request gets its own.
 */
public final class Runner {
  private static final String DONE = "\nagentfl: done";

  private static ClassLoader loader = ClassLoader.getSystemClassLoader();

  private Runner() {}

  public static void main(String[] unused) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    PrintStream answers = System.out;
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(silence());
    System.setErr(silence());
    List<String> request = new ArrayList<>();
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      if (!line.isEmpty()) {
        request.add(line);
        continue;
      }
      run(request);
      request.clear();
      answers.println(DONE);
      answers.flush();
    }
    System.exit(0); // The tests may have left threads.
  }

  private static void run(List<String> request) throws IOException {
    List<URL> folders = new ArrayList<>();
    List<String[]> tests = new ArrayList<>();
    Branch.reset();
    for (String line : request) {
      if (line.startsWith("folder ")) {
        folders.add(new File(line.substring("folder ".length())).toURI().toURL());
      } else if (line.startsWith("test\t")) {
        tests.add(line.split("\t"));
      } else {
        Agent.configure(line);
      }
    }
    // A loader of their own gives the project's classes new code and new static fields in a warm JVM.
    if (!folders.isEmpty()) {
      loader = new URLClassLoader(folders.toArray(new URL[0]), ClassLoader.getSystemClassLoader());
    }
    for (String[] test : tests) {
      Thread.currentThread().setContextClassLoader(loader);
      try {
        new Frameworks(loader).run(Class.forName(test[1], false, loader), new HashSet<>(Arrays.asList(test).subList(2, test.length)));
      } catch (ReflectiveOperationException | RuntimeException | Error notRun) {
        // Its tests have no outcome.
      }
      Thread.interrupted();
    }
    Scopes.finish();
  }

  private static PrintStream silence() {
    return new PrintStream(
        new OutputStream() {
          @Override
          public void write(int ignored) {}

          @Override
          public void write(byte[] ignored, int from, int length) {}
        });
  }
}
