package java.agentfl;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Tells how this JVM was started, so that trials can start its like without the build tool. */
final class Launch {
  /** The properties before the build's own code ran, or null if the launch is not wanted. */
  static Properties initial;

  private Launch() {}

  static void log() {
    try {
      List<String> arguments = new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
      for (String name : System.getProperties().stringPropertyNames()) {
        String value = System.getProperty(name);
        if (value != null && !value.equals(initial.getProperty(name))) {
          arguments.add("-D" + name + '=' + value);
        }
      }
      // Surefire sets the second to the tests' own, and keeps its provider only on the first.
      Set<String> classPath = new LinkedHashSet<>();
      add(classPath, System.getProperty("surefire.test.class.path"));
      add(classPath, System.getProperty("java.class.path"));
      add(classPath, initial.getProperty("java.class.path"));
      List<String> environment = new ArrayList<>();
      for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
        environment.add(variable.getKey() + '=' + variable.getValue());
      }
      Log.launch(initial.getProperty("java.home"), initial.getProperty("user.dir"), arguments, classPath, environment);
    } catch (IOException | RuntimeException | LinkageError unknown) {
      // Trials then go through the build tool.
    }
  }

  private static void add(Set<String> classPath, String entries) throws IOException {
    for (String entry : entries == null ? new String[0] : entries.split(File.pathSeparator)) {
      File file = new File(entry).getAbsoluteFile();
      if (file.getName().startsWith("surefirebooter") && file.isFile()) {
        addListed(classPath, file);
      } else if (!entry.isEmpty() && !file.toPath().startsWith(Agent.folder.toPath())) {
        classPath.add(file.getPath());
      }
    }
  }

  /** Surefire's jar holds only a list, and is gone when the run is over. */
  private static void addListed(Set<String> classPath, File booter) throws IOException {
    try (JarFile jar = new JarFile(booter)) {
      Manifest manifest = jar.getManifest();
      for (String entry : manifest.getMainAttributes().getValue("Class-Path").split(" ")) {
        classPath.add(new File(booter.toURI().resolve(URI.create(entry))).getPath());
      }
    }
  }
}
