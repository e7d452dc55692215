package java.agentfl;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Writes this JVM's trace file, in the format of docs/tracer.md. Callers hold LOCK. No file is made
 * until a framework announces something.
 */
final class Log {
  static final Object LOCK = new Object();

  private static final String HEADER = "agentfl-trace 3\n";

  // The types of record, as format.go has them.
  private static final char METHOD_RECORD = 'M';
  private static final char OPEN_RECORD = 'O';
  private static final char RUNS_RECORD = 'R';
  private static final char DETAIL_RECORD = 'D';
  private static final char STACKS_RECORD = 'S';
  private static final char CLOSE_RECORD = 'C';
  private static final char LAUNCH_RECORD = 'J';
  private static final char VALUES_RECORD = 'V';
  private static final char BRANCHES_RECORD = 'B';
  private static final char WARNING_RECORD = 'W';
  private static final char UNTRACED_RECORD = 'U';
  private static final char EXIT_RECORD = 'X';
  private static final char LOAD_RECORD = 'L';
  private static final char USES_RECORD = 'I';
  private static final char THROWN_RECORD = 'T';
  private static final char DISABLED_RECORD = 'K';

  private static final int MAX_TEXT = 4000;

  /** As much of a message and of a stack trace as is read from a report. */
  private static final int MAX_MESSAGE = 64 << 10;

  private static final int MAX_STACK = 1 << 20;

  /** The most that is held back while there is no file. */
  private static final int MAX_BUFFER = 16 << 20;

  private static byte[] buffer = new byte[1 << 13];

  /** Whole records end here, so an error in the middle of one loses only that one. */
  private static int whole;

  private static int size;
  private static boolean started;
  private static boolean watching;

  /** A stream, since an interrupt of the test's thread would close a channel. */
  private static FileOutputStream file;

  private Log() {}

  static void start() {
    if (started) {
      return;
    }
    started = true;
    try {
      if (Agent.outputs != null) {
        Inbox.prepare(Agent.folder);
      }
      // Names sort by time, so that a later run of a test is known as such. A result is of the
      // classes as they were when the JVM started.
      String stem = (Results.wanted ? Agent.STARTED : System.currentTimeMillis()) + "-";
      File path = new File(Agent.folder, stem + "0.trace");
      for (int n = 1; !path.createNewFile(); n++) {
        path = new File(Agent.folder, stem + n + ".trace");
      }
      file = new FileOutputStream(path);
      if (Agent.outputs != null) {
        Inbox.hold(file);
      }
      file.write(HEADER.getBytes(StandardCharsets.UTF_8));
      if (!watching) {
        watching = true;
        Saver.install();
        Loads.watch();
      }
      if (Launch.initial != null) {
        Launch.log();
      }
    } catch (IOException | SecurityException | IllegalStateException unrecorded) {
      // The tests go on all the same. The reader reports the missing traces.
    }
  }

  static void finish() {
    flush();
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException ignored) {
      // What was written is there.
    }
    file = null;
    started = false;
    Site.forgetLogged();
  }

  static void flush() {
    try {
      if (file != null) {
        file.write(buffer, 0, whole);
      }
    } catch (IOException full) {
      file = null;
    }
    whole = 0;
  }

  /** Notes that something was left out. The reader groups subjects by reason. */
  static void warn(String reason, String subject) {
    synchronized (LOCK) {
      begin(WARNING_RECORD);
      text(reason);
      text(subject.replace('/', '.'));
      end();
    }
  }

  /** Notes that a class of the project runs without some or all of its probes. */
  static void untraced(String className) {
    synchronized (LOCK) {
      begin(UNTRACED_RECORD);
      text(className.replace('/', '.'));
      end();
    }
  }

  /** The scope may be null. */
  static void loaded(Scope scope, int kind, String name) {
    begin(LOAD_RECORD);
    number(scope == null ? 0 : scope.id);
    number(kind);
    text(name);
    end();
  }

  static void uses(Scope scope, Scope initializer) {
    begin(USES_RECORD);
    number(scope.id);
    number(initializer.id);
    end();
  }

  static void exit(List<Scope> scopes, StackTraceElement[] stack) {
    begin(EXIT_RECORD);
    ids(scopes);
    number(stack.length);
    for (StackTraceElement frame : stack) {
      text(frame.getClassName());
      text(frame.getMethodName());
      text(frame.getFileName() == null ? "" : frame.getFileName());
      number(Math.max(0, frame.getLineNumber()));
    }
    end();
  }

  static void open(Scope scope) {
    begin(OPEN_RECORD);
    number(scope.id);
    number(scope.kind);
    number(scope.parent == null ? 0 : scope.parent.id);
    text(scope.className);
    text(scope.method);
    text(scope.display);
    text(scope.legacy);
    ids(scope.setUp);
    end();
  }

  static void close(Scope scope) {
    begin(CLOSE_RECORD);
    number(scope.id);
    number(scope.outcome);
    // Time at a breakpoint says nothing of the test.
    number(Stepping.on ? 0 : Math.max(0, System.nanoTime() - scope.began) / 1000);
    end();
  }

  static void thrown(Scope scope, String type, String message, String stack) {
    begin(THROWN_RECORD);
    number(scope.id);
    text(type);
    text(ends(message, MAX_MESSAGE), Integer.MAX_VALUE);
    text(ends(stack, MAX_STACK), Integer.MAX_VALUE);
    end();
  }

  /** Takes out a long text's middle. The frames come after the message, and the root cause last. */
  private static String ends(String text, int most) {
    return text.length() <= most ? text : text.substring(0, most / 2) + "\n" + text.substring(text.length() - most / 2);
  }

  static void disabled(String className, String method) {
    begin(DISABLED_RECORD);
    text(className);
    text(method);
    end();
  }

  static void launch(String home, String folder, List<String> arguments, Collection<String> classPath, List<String> environment) {
    begin(LAUNCH_RECORD);
    text(home);
    text(folder);
    for (Collection<String> list : Arrays.asList(arguments, classPath, environment)) {
      number(list.size());
      for (String item : list) {
        text(item, Integer.MAX_VALUE);
      }
    }
    end();
  }

  static void values(Scope scope, Collection<Watch.Line> lines) {
    begin(VALUES_RECORD);
    number(scope.id);
    number(lines.size());
    for (Watch.Line line : lines) {
      text(line.owner);
      number(line.number);
      number(line.visits);
      number(line.shownVisit());
      for (Map<String, String> variables : Arrays.asList(line.before, line.assigned)) {
        number(variables.size());
        for (Map.Entry<String, String> variable : variables.entrySet()) {
          text(variable.getKey());
          text(variable.getValue());
        }
      }
    }
    end();
  }

  static void branches(Scope test) {
    Branch[] branches = Branch.all;
    for (Branch branch : branches) {
      define(branch.site);
    }
    begin(BRANCHES_RECORD);
    number(test.id);
    number(Branch.steps);
    number(branches.length);
    for (Branch branch : branches) {
      text(branch.name);
      number(branch.site);
      number(branch.line);
      number(branch.count);
    }
    end();
  }

  static void runs(Scope scope) {
    List<Hits.Entry> touched = scope.hits.touched();
    if (!touched.isEmpty()) {
      runs(Collections.singletonList(scope), touched);
    }
  }

  /** Logs the probes that are set, and clears them. */
  static void runs(List<Scope> scopes, List<Hits.Entry> entries) {
    for (Hits.Entry entry : entries) {
      define(entry.id);
    }
    begin(RUNS_RECORD);
    ids(scopes);
    number(entries.size());
    for (Hits.Entry entry : entries) {
      number(entry.id);
      byte[] lines = entry.lines;
      room(lines.length / 8 + 1);
      for (int first = 0; first < lines.length; first += 8) {
        int bits = 0;
        for (int i = first; i < first + 8 && i < lines.length; i++) {
          if (lines[i] != 0) {
            lines[i] = 0;
            bits |= 1 << (i - first);
          }
        }
        buffer[size++] = (byte) bits;
      }
    }
    end();
  }

  private static void define(int id) {
    Site site = Site.get(id);
    if (site.logged) {
      return;
    }
    begin(METHOD_RECORD);
    number(id);
    text(site.owner.replace('/', '.'));
    text(site.name);
    text(site.descriptor);
    text(site.source);
    text(site.origin);
    number(site.lines.length);
    for (int line : site.lines) {
      number(line);
    }
    number(site.used.size());
    for (int i = 0; i < site.used.size(); i++) {
      number(site.usedAt.get(i));
      text(site.used.get(i).replace('/', '.'));
    }
    end();
    site.logged = true;
  }

  /** Logs how a scope, its set-up and their static initializers used each method, if the quota allows. */
  static void details(Scope scope) {
    if (Agent.detail == null || !Agent.detail.take(scope.className)) {
      return;
    }
    List<Scope> scopes = new ArrayList<>(scope.setUp);
    scopes.add(scope);
    List<Hits.Entry> entries = new ArrayList<>();
    for (int i = 0; i < scopes.size(); i++) {
      scopes.addAll(scopes.get(i).initializers);
      entries.addAll(scopes.get(i).hits.entries());
    }
    for (Hits.Entry entry : entries) {
      define(entry.id);
    }
    begin(DETAIL_RECORD);
    number(scope.id);
    number(entries.size());
    List<Frame> stacks = new ArrayList<>();
    for (Hits.Entry entry : entries) {
      number(entry.id);
      stacks.add(entry.usage.log());
    }
    end();
    stacks(stacks);
  }

  /** Logs a stack, which may be null, for each method of the last detail record. */
  private static void stacks(List<Frame> stacks) {
    Frame.Table table = new Frame.Table();
    for (Frame stack : stacks) {
      table.add(stack);
    }
    for (Frame frame : table.frames) {
      define(frame.method);
    }
    begin(STACKS_RECORD);
    number(table.frames.size());
    for (Frame frame : table.frames) {
      number(frame.method);
      number(frame.line);
      number(table.number(frame.caller));
    }
    number(stacks.size());
    for (Frame stack : stacks) {
      number(table.number(stack));
    }
    end();
  }

  private static void ids(List<Scope> scopes) {
    number(scopes.size());
    for (Scope scope : scopes) {
      number(scope.id);
    }
  }

  private static void begin(char type) {
    size = whole;
    room(5);
    buffer[size] = (byte) type;
    size += 5;
  }

  private static void end() {
    int length = size - whole - 5;
    for (int i = 0; i < 4; i++) {
      buffer[whole + 1 + i] = (byte) (length >>> 8 * i);
    }
    if (file != null || size < MAX_BUFFER) {
      whole = size;
    }
  }

  static void number(long value) {
    room(10);
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      buffer[size++] = (byte) (value | 0x80);
    }
    buffer[size++] = (byte) value;
  }

  static void text(String text) {
    text(text, MAX_TEXT);
  }

  private static void text(String text, int most) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    int length = Math.min(bytes.length, most);
    number(length);
    room(length);
    System.arraycopy(bytes, 0, buffer, size, length);
    size += length;
  }

  private static void room(int bytes) {
    if (size + bytes > buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * (size + bytes));
    }
  }
}
