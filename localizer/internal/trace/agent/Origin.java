package java.agentfl;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Tells where a class was loaded from. */
final class Origin {
  private static final Map<String, Boolean> MULTI_RELEASE = new ConcurrentHashMap<>();

  private Origin() {}

  /** Returns the URL of a folder or jar, or of the folder of a multi-release jar, or "". */
  static String of(ClassLoader loader, String name, ProtectionDomain domain) {
    URL url = domain == null || domain.getCodeSource() == null ? null : domain.getCodeSource().getLocation();
    if (url == null) {
      return "";
    }
    String origin = url.toString();
    if (!origin.startsWith("file:") || origin.endsWith("/")) {
      return origin;
    }
    if (!MULTI_RELEASE.containsKey(origin)) {
      MULTI_RELEASE.put(origin, isMultiRelease(url));
    }
    // Only the loader knows which of the versions it took.
    String entry = MULTI_RELEASE.get(origin) ? String.valueOf(loader.getResource(name + ".class")) : "";
    String versions = "!/META-INF/versions/";
    int start = entry.lastIndexOf(versions);
    int end = entry.indexOf('/', start + versions.length());
    return start < 0 || end < 0 ? origin : "jar:" + origin + entry.substring(start, end);
  }

  private static boolean isMultiRelease(URL url) {
    try (JarFile jar = new JarFile(new File(url.toURI()), false)) {
      Manifest manifest = jar.getManifest();
      return manifest != null && "true".equalsIgnoreCase(manifest.getMainAttributes().getValue("Multi-Release"));
    } catch (IOException | URISyntaxException | IllegalArgumentException | SecurityException unread) {
      return true; // Then the loader is asked.
    }
  }
}
