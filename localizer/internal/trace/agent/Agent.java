package java.agentfl;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UnsupportedEncodingException;
import java.lang.instrument.Instrumentation;
import java.net.URLDecoder;
import java.util.Properties;

/**
 * The entry point. The whole tracer is on the boot class path, in a package under "java": those are
 * the only ones that even PowerMock's and OSGi's class loaders leave to the boot loader. It never
 * prints, and uses no lambdas, which would slow the JVM's start.
 */
public final class Agent {
  static File folder;
  static Instrumentation jvm;

  /** Null in lines mode. */
  static DetailQuota detail;

  /** Whether lines are traced. A trial may want only outcomes and values. */
  static boolean lines = true;

  /** Set under the standing option, where the folder is an inbox and no list names the classes. */
  static Outputs outputs;

  static final long STARTED = System.currentTimeMillis();

  private Agent() {}

  public static void premain(String out, Instrumentation instrumentation) throws UnsupportedEncodingException {
    if (folder != null || out == null) {
      return; // A build can hand the option to one JVM by two routes.
    }
    folder = decoded(out);
    try (BufferedReader config =
        new BufferedReader(
            new InputStreamReader(new FileInputStream(new File(folder, "config")), "UTF-8"))) {
      for (String line = config.readLine(); line != null; line = config.readLine()) {
        configure(line);
      }
    } catch (IOException gone) {
      return; // The run is over, and this JVM only inherited the option.
    }
    jvm = instrumentation;
    if (Results.wanted && Stepping.isAskedFor(Launch.arguments())) {
      detail = null;
      Probes.lines = new byte[0][];
      Stepping.on = true;
    }
    if (lines) {
      Lull.spares(Cache.SIZE); // It needs classes of the JDK that should not first load during a transformation.
    }
    // Transformers that can retransform run last. So JaCoCo sees the bytes that it knows from disk.
    instrumentation.addTransformer(new Transformer(), true);
  }

  private static File decoded(String path) throws UnsupportedEncodingException {
    return new File(URLDecoder.decode(path.replace('~', '%'), "UTF-8"));
  }

  static void configure(String line) throws IOException {
    String[] words = line.split(" ");
    if (words[0].equals("class")) {
      Transformer.CLASSES.add(words[1]);
    } else if (words[0].equals("file")) {
      Loads.NAMES.add(line.substring("file ".length()));
    } else if (words[0].equals("detail")) {
      detail = new DetailQuota(Integer.parseInt(words[1]), Integer.parseInt(words[2]), Integer.parseInt(words[3]));
    } else if (words[0].equals("outcomes")) {
      lines = false;
    } else if (words[0].equals("results")) {
      Results.wanted = true;
    } else if (words[0].equals("inbox")) {
      folder = decoded(words[1]);
      outputs = new Outputs(decoded(words[2]));
      outputs.holds(""); // What it needs of the JDK should not first load during a transformation.
    } else if (words[0].equals("launch")) {
      Launch.initial = (Properties) System.getProperties().clone();
    } else if (words[0].equals("watch")) {
      Watch.TARGETS.add(new Target(words));
    } else if (words[0].equals("target")) {
      Branch.TARGETS.add(new Target(words));
    } else if (words[0].equals("invert")) {
      Branch.invert(words);
    }
  }
}
