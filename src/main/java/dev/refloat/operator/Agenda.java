package dev.refloat.operator;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which workload to look at next. A workload waits at most once, and is never in two passes at a
 * time. Not safe for threads; times are those of {@link System#nanoTime}, from any start.
 */
final class Agenda {
  private record Entry(Subject subject, Lane lane, long due, long order) {}

  private final Map<Subject, Entry> entries = new HashMap<>();
  private final Set<Subject> running = new HashSet<>();
  private final List<TreeSet<Entry>> queues =
      Stream.of(Lane.values())
          .map(
              lane ->
                  new TreeSet<>(
                      Comparator.comparingLong(Entry::due).thenComparingLong(Entry::order)))
          .toList();
  private final long[] opensAt = new long[queues.size()];
  private long added;
  private int turn;

  /** One that waits already keeps the earlier time and the more pressing lane. */
  void add(Subject subject, Lane lane, long due) {
    Entry old = entries.get(subject);
    if (old != null) {
      queue(old).remove(old);
    }
    Entry entry =
        old == null
            ? new Entry(subject, lane, due, added++)
            : new Entry(
                subject,
                Collections.min(List.of(lane, old.lane())),
                Math.min(due, old.due()),
                old.order());
    entries.put(subject, entry);
    if (!running.contains(subject)) {
      queue(entry).add(entry);
    }
  }

  /** The next one that is due. Call {@link #done} when its pass has ended. */
  Optional<Subject> take(long now) {
    for (int tried = 0; tried < queues.size(); tried++) {
      int lane = (turn + tried) % queues.size();
      if (nextAt(lane) <= now) {
        Entry entry = queues.get(lane).first();
        queue(entry).remove(entry);
        entries.remove(entry.subject());
        running.add(entry.subject());
        opensAt[lane] = now + entry.lane().gapNanos();
        turn = lane + 1;
        return Optional.of(entry.subject());
      }
    }
    return Optional.empty();
  }

  void done(Subject subject) {
    running.remove(subject);
    Optional.ofNullable(entries.get(subject)).ifPresent(entry -> queue(entry).add(entry));
  }

  /** When {@link #take} will next have one; the largest time if never. */
  long nextAt() {
    return IntStream.range(0, queues.size()).mapToLong(this::nextAt).min().orElseThrow();
  }

  private long nextAt(int lane) {
    return queues.get(lane).isEmpty()
        ? Long.MAX_VALUE
        : Math.max(opensAt[lane], queues.get(lane).first().due());
  }

  private Set<Entry> queue(Entry entry) {
    return queues.get(List.of(Lane.values()).indexOf(entry.lane()));
  }
}
