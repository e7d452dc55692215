package java.agentfl;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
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

  static List<String> arguments() {
    try {
      return new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    } catch (RuntimeException | LinkageError unknown) {
      return new ArrayList<>();
    }
  }

  static void log() {
    try {
      List<String> arguments = arguments();
      if (arguments.isEmpty()) {
        return; // They are not known, or ours would be among them.
      }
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
      if (Agent.outputs != null) {
        addOf(classPath, Thread.currentThread().getContextClassLoader());
      }
      List<String> environment = new ArrayList<>();
      for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
        if (Agent.outputs == null || !isSecret(variable.getKey())) {
          environment.add(variable.getKey() + '=' + variable.getValue());
        }
      }
      Log.launch(initial.getProperty("java.home"), initial.getProperty("user.dir"), arguments, classPath, environment);
    } catch (IOException | RuntimeException | LinkageError unknown) {
      // Trials then go through the build tool.
    }
  }

  /** A file may wait long in the inbox. kept.go has the same words. */
  private static boolean isSecret(String name) {
    for (String word : new String[] {"KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL"}) {
      if (name.toUpperCase(Locale.ROOT).contains(word)) {
        return true;
      }
    }
    return false;
  }

  /** JUnit's console launcher gives the tests a loader of their own. */
  private static void addOf(Set<String> classPath, ClassLoader loader) throws IOException {
    if (loader instanceof URLClassLoader && loader != ClassLoader.getSystemClassLoader()) {
      for (URL url : ((URLClassLoader) loader).getURLs()) {
        add(classPath, url.getProtocol().equals("file") ? Outputs.fileOf(url).getPath() : null);
      }
    }
  }

  private static void add(Set<String> classPath, String entries) throws IOException {
    for (String entry : entries == null ? new String[0] : entries.split(File.pathSeparator)) {
      File file = new File(entry).getAbsoluteFile();
      if (isList(file.getName()) && file.isFile()) {
        addListed(classPath, file);
      } else if (!entry.isEmpty() && !file.toPath().startsWith(Agent.folder.toPath())) {
        classPath.add(file.getPath());
      }
    }
  }

  /** The jars by which Surefire, VS Code and IntelliJ shorten a class path hold only a list, and do not last. */
  private static boolean isList(String name) {
    return name.startsWith("surefirebooter") || name.startsWith("cp_") || name.startsWith("classpath") && name.matches("classpath\\d+\\.jar");
  }

  private static void addListed(Set<String> classPath, File booter) throws IOException {
    try (JarFile jar = new JarFile(booter)) {
      Manifest manifest = jar.getManifest();
      for (String entry : manifest.getMainAttributes().getValue("Class-Path").split(" ")) {
        classPath.add(new File(booter.toURI().resolve(URI.create(entry))).getPath());
      }
    }
  }
}
