package miner;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.Permission;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** A warm JVM that runs test classes for {@link Runner}. */
public final class Worker {
    /** Run these tests of a class, or all for null. A class path starts a fresh class loader. */
    record Request(List<URL> classPath, String testClass, Set<String> tests) implements Serializable {}

    private static volatile String refused;

    private Worker() {}

    /** Answers requests on stdin until it ends. */
    @SuppressWarnings("removal")
    public static void main(String[] args) throws IOException, ClassNotFoundException {
        ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(System.out));
        out.flush();
        ObjectInputStream in = new ObjectInputStream(System.in);
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        System.setSecurityManager(new Guard());
        Launcher launcher = LauncherFactory.create();
        URLClassLoader loader = null;
        try {
            while (true) {
                Request request = (Request) in.readObject();
                if (request.classPath() != null) {
                    if (loader != null) {
                        loader.close();
                    }
                    loader = new URLClassLoader(request.classPath().toArray(URL[]::new));
                }
                out.writeObject(run(launcher, loader, request));
                out.reset();
                out.flush();
            }
        } finally {
            Runtime.getRuntime().halt(0); // Tests leave threads behind.
        }
    }

    private static Outcome run(Launcher launcher, ClassLoader loader, Request request) {
        Outcome outcome = new Outcome();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        Properties properties = (Properties) System.getProperties().clone();
        Thread.currentThread().setContextClassLoader(loader);
        refused = null;
        long start = cpuMillis();
        PostDiscoveryFilter wanted = test -> FilterResult.includedIf(request.tests() == null
            || !(test.getSource().orElse(null) instanceof MethodSource) || request.tests().contains(name(test.getSource().get())));
        try {
            launcher.execute(LauncherDiscoveryRequestBuilder.request().filters(wanted)
                .selectors(DiscoverySelectors.selectClass(loader.loadClass(request.testClass()))).build(), new Listener(outcome));
        } catch (ClassNotFoundException | RuntimeException | Error e) {
            outcome.trouble = e.toString();
        }
        outcome.cpuMillis = cpuMillis() - start;
        if (refused != null) {
            outcome.trouble = refused;
        }
        Thread.interrupted();
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        System.setProperties(properties);
        return outcome;
    }

    private static String name(TestSource source) {
        return source instanceof MethodSource m ? m.getClassName() + "#" + m.getMethodName() : "unnamed";
    }

    private static long cpuMillis() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1_000_000;
    }

    private static final class Listener implements TestExecutionListener {
        private final Outcome outcome;
        private long start;

        Listener(Outcome outcome) {
            this.outcome = outcome;
        }

        @Override
        public void executionStarted(TestIdentifier id) {
            Probe.drain();
            start = cpuMillis();
        }

        @Override
        public void executionFinished(TestIdentifier id, TestExecutionResult result) {
            boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
            if (!id.isTest()) {
                if (failed) {
                    outcome.trouble = "failed outside a test";
                }
                return;
            }
            Outcome.Test test = outcome.tests.computeIfAbsent(name(id.getSource().orElse(null)), k -> new Outcome.Test());
            List<Integer> methods = Probe.drain();
            long millis = cpuMillis() - start;
            test.cpuMillis += millis;
            if (id.getSource().orElse(null) instanceof MethodSource source) {
                outcome.invocations.add(new Outcome.Invocation(source.getClassName(), id.getLegacyReportingName(), millis));
            }
            test.methods.addAll(methods);
            if (failed) {
                test.failing.addAll(methods);
                boolean linkage = test.status != Outcome.Status.FAILED && isLinkage(result.getThrowable().orElse(null));
                test.status = linkage ? Outcome.Status.LINKAGE : Outcome.Status.FAILED;
            }
        }

        private static boolean isLinkage(Throwable thrown) {
            for (int i = 0; thrown != null && i < 10; i++, thrown = thrown.getCause()) {
                if (thrown instanceof LinkageError) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Keeps tests from the network and from other programs, and tells on those that try. */
    @SuppressWarnings("removal")
    private static final class Guard extends SecurityManager {
        @Override
        public void checkPermission(Permission permission) {
            boolean network = permission instanceof java.net.SocketPermission || permission instanceof java.net.URLPermission;
            if (network || permission instanceof java.io.FilePermission && permission.getActions().contains("execute")
                    || permission.getName().equals("setSecurityManager")) {
                refused = "asked for " + permission;
                throw new SecurityException(refused);
            }
        }

        @Override
        public void checkPermission(Permission permission, Object context) {
            checkPermission(permission);
        }

        @Override
        public void checkRead(String file) {}
    }
}
