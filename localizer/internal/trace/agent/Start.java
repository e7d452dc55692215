package agentfl;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URLEncoder;

/**
 * The entry point of the standing option, which users keep in their run configurations. It has a jar
 * of its own, so that the JVM starts whatever has become of the tracer.
 */
public final class Start {
  private Start() {}

  /** The argument names the project's folder of settings, which lies beside this jar. */
  public static void premain(String project, Instrumentation jvm) {
    if (Start.class.getClassLoader() == null) {
      return; // The option of one of our own runs has put it on the boot class path, and traces this JVM.
    }
    try {
      File jar = new File(Start.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      String folder = URLEncoder.encode(new File(jar.getParentFile(), project).getPath(), "UTF-8");
      Class.forName("java.agentfl.Agent", true, null).getMethod("premain", String.class, Instrumentation.class).invoke(null, folder, jvm);
    } catch (Exception | LinkageError untraced) {
      // An exception here would stop the JVM.
    }
  }
}
