package java.agentfl;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Knows the project's classes by where they are loaded from. The standing option outlives any list
 * of names: a class may be written a second before its test runs.
 */
final class Outputs {
  private final String root;
  private final List<File> folders = new ArrayList<>();
  private final Set<String> inJars = new HashSet<>();
  private final Map<String, Boolean> byLocation = new HashMap<>();
  private final Map<String, List<File>> byPackage = new HashMap<>();

  Outputs(File root) throws IOException {
    this.root = root.getCanonicalPath() + File.separator;
    // An editor may compile to a folder outside the project.
    for (String property : new String[] {"java.class.path", "jdk.module.path"}) {
      for (String entry : System.getProperty(property, "").split(File.pathSeparator)) {
        if (!entry.isEmpty() && !entry.endsWith(".jar") && new File(entry).isDirectory()) {
          folders.add(new File(entry).getCanonicalFile());
        }
      }
    }
  }

  /** Tells whether a class that is being loaded is the project's. Some loaders name no location. */
  boolean loads(String name, ProtectionDomain domain) {
    URL url = domain == null || domain.getCodeSource() == null ? null : domain.getCodeSource().getLocation();
    return (url == null || isOutput(url)) && holds(name);
  }

  /** Tells whether the outputs that are known so far hold a class. One that a library generates has no file. */
  synchronized boolean holds(String name) {
    int start = name.lastIndexOf('/') + 1;
    List<File> places = byPackage.get(name.substring(0, start));
    if (places == null) {
      places = new ArrayList<>(0);
      for (File folder : folders) {
        File place = new File(folder, name.substring(0, start));
        if (place.isDirectory()) {
          places.add(place);
        }
      }
      byPackage.put(name.substring(0, start), places);
    }
    for (File place : places) {
      if (new File(place, name.substring(start) + ".class").isFile()) {
        return true;
      }
    }
    return !inJars.isEmpty() && inJars.contains(name + ".class");
  }

  /** Tells whether a file that is opened may be a resource of the project. */
  synchronized boolean mayBeResource(String path) {
    if (path.endsWith(".class") || path.endsWith(".jar")) {
      return false;
    }
    boolean ours = !new File(path).isAbsolute() || path.startsWith(root);
    for (File folder : folders) {
      ours = ours || path.startsWith(folder.getPath());
    }
    return ours;
  }

  private synchronized boolean isOutput(URL url) {
    String location = url.toString();
    Boolean known = byLocation.get(location);
    if (known == null) {
      try {
        known = location.startsWith("file:") && add(fileOf(url).getCanonicalFile());
      } catch (IOException | IllegalArgumentException | SecurityException unread) {
        known = false;
      }
      byLocation.put(location, known);
    }
    return known;
  }

  static File fileOf(URL url) {
    try {
      return new File(url.toURI());
    } catch (URISyntaxException | IllegalArgumentException notEncoded) {
      return new File(url.getPath());
    }
  }

  private boolean add(File place) throws IOException {
    if (folders.contains(place)) {
      return true;
    }
    if (!place.getPath().startsWith(root)) {
      return false;
    }
    if (place.isDirectory()) {
      byPackage.clear();
      return folders.add(place);
    }
    // Builds hand one module to another as a jar. Any other jar in the project is a library.
    String parent = place.getParent().replace(File.separatorChar, '/');
    if (!parent.endsWith("/target") && !parent.endsWith("/build/libs")) {
      return false;
    }
    try (ZipFile jar = new ZipFile(place)) {
      for (Enumeration<? extends ZipEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
        inJars.add(entries.nextElement().getName());
      }
    }
    return true;
  }
}
