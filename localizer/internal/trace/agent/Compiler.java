package agentfl;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Keeps javac warm between trials. It is no part of the tracer, whose class loader cannot see javac. */
public final class Compiler {
  private Compiler() {}

  /** A request is a line for each option or file, and an empty one. */
  public static void main(String[] unused) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream answers = new PrintStream(System.out, true, "UTF-8");
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    // One manager keeps the jars open.
    StandardJavaFileManager manager = javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
    List<String> options = new ArrayList<>();
    List<File> files = new ArrayList<>();
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      if (line.endsWith(".java")) {
        files.add(new File(line));
      } else if (!line.isEmpty()) {
        options.add(line);
      } else {
        if (javac.isSupportedOption("-proc:full") >= 0) {
          options.add("-proc:full");
        }
        String error = compile(javac, manager, options, files);
        if (error != null) {
          answers.println("\nagentfl: " + error.split("\\R")[0]);
        }
        answers.println("\nagentfl: done");
        options.clear();
        files.clear();
      }
    }
  }

  /** Returns the first error, or null. */
  private static String compile(JavaCompiler javac, StandardJavaFileManager manager, List<String> options, List<File> files) {
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    try {
      if (javac.getTask(new StringWriter(), manager, found, options, null, manager.getJavaFileObjectsFromFiles(files)).call()) {
        return null;
      }
    } catch (RuntimeException | LinkageError e) {
      return e.toString();
    }
    for (Diagnostic<?> diagnostic : found.getDiagnostics()) {
      if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
        return diagnostic.getMessage(Locale.ROOT);
      }
    }
    return "javac failed";
  }
}
