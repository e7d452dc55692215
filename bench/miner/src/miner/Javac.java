package miner;

import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles text to bytes in this process. */
final class Javac {
    /** Class files by path, and the first error of each source that has one. */
    record Output(Map<String, byte[]> classes, Map<String, String> errors) {
        void writeTo(Path dir) throws IOException {
            for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
                Disk.write(dir.resolve(entry.getKey()), entry.getValue());
            }
        }
    }

    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager PARSING = COMPILER.getStandardFileManager(null, null, null);

    private final StandardJavaFileManager files = COMPILER.getStandardFileManager(null, null, null);
    private final String debug;

    Javac(List<Path> classPath, String debug) throws IOException {
        this.debug = debug;
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
    }

    static JavacTask parser(String path, String text) {
        return (JavacTask) COMPILER.getTask(Writer.nullWriter(), PARSING, d -> {},
            List.of("-proc:none", "-source", "8"), null, List.of(source(path, text)));
    }

    Output compile(Map<String, String> sources) {
        Output output = new Output(new TreeMap<>(), new TreeMap<>());
        JavaFileManager memory = new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location at, String name, JavaFileObject.Kind kind, FileObject from) {
                return sink(name.replace('.', '/') + ".class", output.classes());
            }
        };
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        List<String> options = List.of(debug, "-source", "8", "-target", "8", "-proc:none", "-nowarn", "-Xmaxerrs", "100000");
        COMPILER.getTask(Writer.nullWriter(), memory, found, options, null,
            sources.entrySet().stream().map(e -> source(e.getKey(), e.getValue())).toList()).call();
        for (Diagnostic<? extends JavaFileObject> d : found.getDiagnostics()) {
            if (d.getKind() == Diagnostic.Kind.ERROR) {
                output.errors().putIfAbsent(d.getSource() == null ? "" : d.getSource().getName().substring(1), d.getMessage(null));
            }
        }
        return output;
    }

    /** Compiles into a folder all but the sources that have errors, and returns why for each of those. */
    Map<String, String> compileMost(Map<String, String> all, Path dir) throws IOException {
        Map<String, String> sources = new TreeMap<>(all);
        Map<String, String> dropped = new TreeMap<>();
        while (true) {
            Output output = compile(sources);
            if (output.errors().isEmpty()) {
                output.writeTo(dir);
                return dropped;
            }
            if (!sources.keySet().removeAll(output.errors().keySet()) || sources.isEmpty()) {
                throw new IOException("nothing compiles for " + dir + ": " + output.errors());
            }
            dropped.putAll(output.errors());
        }
    }

    private static JavaFileObject source(String path, String text) {
        return new SimpleJavaFileObject(URI.create("text:/" + path), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean lenient) {
                return text;
            }
        };
    }

    private static JavaFileObject sink(String path, Map<String, byte[]> classes) {
        return new SimpleJavaFileObject(URI.create("bytes:/" + path), JavaFileObject.Kind.CLASS) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        classes.put(path, toByteArray());
                    }
                };
            }
        };
    }
}
