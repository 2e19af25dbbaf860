package dev.refloat.operator.polling;

import dev.refloat.operator.Subject;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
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
public final class Agenda {
  /**
   * For so long after an urgent pass, bulk passes go one at a time. A recovery is dozens of
   * requests in a row, Kubernetes' own among them, and each would wait behind all the workers'.
   */
  private static final Duration RIGHT_OF_WAY = Duration.ofSeconds(1);

  /** For each pass that may run at once. */
  private static final int PASSES_TO_GROW = 20;

  /** A kubelet may write an Event some seconds before the status that says the same. */
  private static final Duration WARNING_LASTS = Duration.ofSeconds(10);

  /** With no new complaint for so long, all workers are back, however few passes there were. */
  private static final Duration CALM_AGAIN = Duration.ofSeconds(30);

  private record Entry(Subject subject, Lane lane, long due, long order) {}

  private final Map<Subject, Entry> entries = new HashMap<>();
  private final Map<Subject, Lane> running = new HashMap<>();
  private final Map<Subject, Long> warnedUntil = new HashMap<>();
  private final List<TreeSet<Entry>> queues =
      Stream.of(Lane.values())
          .map(
              lane ->
                  new TreeSet<>(
                      Comparator.comparingLong(Entry::due).thenComparingLong(Entry::order)))
          .toList();
  private final long[] opensAt = new long[queues.size()];
  private long bulkYieldsUntil;
  private long added;
  private int turn;

  /** How many passes may run at once, since the server last turned the operator away. */
  private double room = Double.POSITIVE_INFINITY;

  private long pausedUntil;
  private boolean urgentWasLast;

  /**
   * No pass starts before that time, and then half as many at once. Each that ends adds a little.
   */
  public void slowDown(long now, long until) {
    if (now >= pausedUntil) {
      room = Math.max(1, Math.min(room, running.size()) / 2);
    }
    pausedUntil = Math.max(pausedUntil, until);
  }

  /** One that waits already keeps the earlier time and the more pressing lane. */
  public void add(Subject subject, Lane asked, long due) {
    Lane lane =
        asked == Lane.PROGRESS && due < warnedUntil.getOrDefault(subject, Long.MIN_VALUE)
            ? Lane.WARNED
            : asked;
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
    if (!running.containsKey(subject)) {
      queue(entry).add(entry);
    }
  }

  /** For a while its looks at progress go ahead of the others'. One at rest is left alone. */
  public void warned(Subject subject, long now) {
    Lane lane = Optional.ofNullable(entries.get(subject)).map(Entry::lane).orElse(Lane.RESYNC);
    if (running.containsKey(subject) || lane != Lane.RESYNC) {
      warnedUntil.values().removeIf(until -> until <= now);
      warnedUntil.put(subject, now + WARNING_LASTS.toNanos());
    }
    // No other lane bounds its rate, so Events must not hurry one.
    if (lane == Lane.PROGRESS || lane == Lane.WARNED) {
      add(subject, Lane.WARNED, now);
    }
  }

  /** How long the looks at progress take to come round. */
  public Duration roundOfProgress() {
    int waiting = queues.get(index(Lane.PROGRESS)).size() + queues.get(index(Lane.WARNED)).size();
    return Duration.ofNanos(waiting * Lane.PROGRESS.gapNanos());
  }

  /** The next one that is due. Call {@link #done} when its pass has ended. */
  public Optional<Subject> take(long now) {
    if (now >= calmAt()) {
      room = Double.POSITIVE_INFINITY;
    }
    // Where passes are scarce, every other one is urgent.
    boolean urgentFirst = Double.isFinite(room) && !urgentWasLast && nextAt(0) <= now;
    for (int tried = 0; tried < queues.size(); tried++) {
      int lane = urgentFirst ? 0 : (turn + tried) % queues.size();
      if (nextAt(lane) <= now) {
        Entry entry = queues.get(lane).first();
        queue(entry).remove(entry);
        entries.remove(entry.subject());
        running.put(entry.subject(), entry.lane());
        if (entry.lane() == Lane.URGENT) {
          bulkYieldsUntil = now + RIGHT_OF_WAY.toNanos();
        }
        opensAt[lane] = now + entry.lane().gapNanos();
        turn = urgentFirst ? Math.max(1, turn % queues.size()) : lane + 1;
        urgentWasLast = lane == 0;
        return Optional.of(entry.subject());
      }
    }
    return Optional.empty();
  }

  /** That of the pass which is running. */
  public Lane laneOf(Subject subject) {
    return running.getOrDefault(subject, Lane.USUAL);
  }

  public void done(Subject subject) {
    running.remove(subject);
    room += 1 / (PASSES_TO_GROW * room);
    Optional.ofNullable(entries.get(subject)).ifPresent(entry -> queue(entry).add(entry));
  }

  /** When {@link #take} will next have one; the largest time if never. */
  public long nextAt() {
    return IntStream.range(0, queues.size()).mapToLong(this::nextAt).min().orElseThrow();
  }

  private long nextAt(int lane) {
    if (queues.get(lane).isEmpty()) {
      return Long.MAX_VALUE;
    }
    Entry first = queues.get(lane).first();
    long open = running.size() + 1 > room ? calmAt() : pausedUntil;
    long due = Math.max(Math.max(opensAt[lane], open), first.due());
    return first.lane() == Lane.BULK && running.containsValue(Lane.BULK)
        ? Math.max(due, bulkYieldsUntil)
        : due;
  }

  private long calmAt() {
    return pausedUntil + CALM_AGAIN.toNanos();
  }

  private Set<Entry> queue(Entry entry) {
    return queues.get(index(entry.lane()));
  }

  private static int index(Lane lane) {
    return List.of(Lane.values()).indexOf(lane);
  }
}
