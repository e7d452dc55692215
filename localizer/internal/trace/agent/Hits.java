package java.agentfl;

import java.util.ArrayList;
import java.util.List;

/** The probe arrays of one scope, by method. Any thread may use it; look-ups take no lock. */
final class Hits {
  static final class Entry {
    final int id;
    final byte[] lines;
    final Usage usage;

    Entry(int id) {
      this.id = id;
      this.lines = new byte[Site.get(id).lines.length];
      this.usage = Agent.detail == null ? null : new Usage(Agent.detail.spent());
    }
  }

  private Entry[] table = new Entry[32];
  private List<Entry> entries = new ArrayList<>();

  Entry get(int id) {
    Entry entry = find(table, id);
    return entry != null ? entry : add(id);
  }

  private static Entry find(Entry[] table, int id) {
    for (int i = slot(id); ; i++) {
      Entry entry = table[i & (table.length - 1)];
      if (entry == null || entry.id == id) {
        return entry;
      }
    }
  }

  /** Ids come in dense runs, which must be spread out. */
  private static int slot(int id) {
    return id * 0x9E3779B1 >>> 10;
  }

  // A StackOverflowError can strike at any call, so each step leaves the table usable.
  private synchronized Entry add(int id) {
    Entry entry = find(table, id);
    if (entry == null) {
      entry = new Entry(id);
      if (2 * entries.size() >= table.length) {
        table = tableOf(entries, 4 * table.length);
      }
      entries.add(entry);
      put(table, entry);
    }
    return entry;
  }

  private static Entry[] tableOf(List<Entry> entries, int size) {
    Entry[] table = new Entry[size];
    for (Entry entry : entries) {
      put(table, entry);
    }
    return table;
  }

  private static void put(Entry[] table, Entry entry) {
    int i = slot(entry.id);
    while (table[i & (table.length - 1)] != null) {
      i++;
    }
    table[i & (table.length - 1)] = entry;
  }

  synchronized List<Entry> entries() {
    return new ArrayList<>(entries);
  }

  /** Returns the entries that have a probe set. */
  synchronized List<Entry> touched() {
    List<Entry> touched = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      if (isTouched(entries.get(i))) {
        touched.add(entries.get(i));
      }
    }
    return touched;
  }

  private static boolean isTouched(Entry entry) {
    for (byte hit : entry.lines) {
      if (hit != 0) {
        return true;
      }
    }
    return false;
  }

  /** Forgets idle methods, except those with a loop, in which a worker thread may be waiting. */
  synchronized void prune() {
    List<Entry> kept = new ArrayList<>();
    for (Entry entry : entries) {
      if (Site.get(entry.id).loops || isTouched(entry)) {
        kept.add(entry);
      }
    }
    table = tableOf(kept, table.length);
    entries = kept;
  }
}
