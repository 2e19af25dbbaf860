package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.fixture.Spec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The fleet, its edits and the faults, all from the seed. How they interleave with the operator's
 * work is up to the machine.
 *
 * @param closing lifts the partitions and OnDelete, under which a broken pod is rightly neither
 *     Ready nor Stalled for ever
 */
record Script(List<Spec> fleet, List<Step> steps, List<Spec> closing, List<Fault> faults) {
  private static final int MOST_WORKLOADS = 50;

  /** One of each sort. */
  static final int FEWEST_WORKLOADS = 20;

  static final String SET_PREFIX = "db";
  private static final int RECREATES_IN_A_ROW = 4;

  record Step(Edit edit, Spec spec) {}

  static Script of(long seed, int edits, int faults) {
    Random random = new Random(seed);
    List<Spec> fleet =
        IntStream.range(0, Math.max(FEWEST_WORKLOADS, Math.min(MOST_WORKLOADS, edits / 4)))
            .mapToObj(Script::workload)
            .toList();
    List<Story> stories = fleet.stream().map(Story::new).toList();
    Supplier<Edit> editDeck = deck(List.of(Edit.values()), commonEdits(), random);
    List<Step> steps = new ArrayList<>();
    while (steps.size() < edits) {
      Edit edit = editDeck.get();
      pick(stories, edit, random)
          .ifPresent(
              story -> {
                for (int i = edit == Edit.QUICK_RECREATE ? RECREATES_IN_A_ROW : 1; i > 0; i--) {
                  steps.add(new Step(edit, story.edit(edit, random)));
                }
              });
    }
    return new Script(
        fleet,
        List.copyOf(steps.subList(0, edits)),
        closing(fleet, steps.subList(0, edits)),
        Stream.generate(deck(List.of(Fault.values()), commonFaults(), new Random(~seed)))
            .limit(faults)
            .toList());
  }

  private static Spec workload(int index) {
    if (index % 10 >= 7) {
      return Edit.selecting(Spec.deployment("web" + index), "tier: a, zone: a")
          .spec("strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}");
    }
    Spec set =
        Edit.selecting(Spec.statefulSet(SET_PREFIX + index), "tier: a")
            .spec("{allowClaimRemoval: [logs, cache], recovery: {stuckAfterSeconds: 3}}")
            .size("2Gi")
            .claim("spec: {storageClassName: %s}".formatted(index % 9 == 4 ? "fixed" : "standard"));
    if (index % 5 == 1) {
      set = set.gated();
    }
    if (index % 4 == 1) {
      set = set.policy("Parallel").spec("updateStrategy: {rollingUpdate: {maxUnavailable: 2}}");
    }
    return switch (index % 3) {
      case 0 -> set.deletingClaims();
      case 1 -> set.spec("persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}");
      default -> set;
    };
  }

  private static List<Edit> commonEdits() {
    return Stream.of(
            Collections.nCopies(3, Edit.IMAGE),
            Collections.nCopies(2, Edit.BAD_IMAGE),
            Collections.nCopies(2, Edit.IN_GAP),
            Collections.nCopies(6, Edit.REVERT),
            List.of(Edit.QUICK_RECREATE, Edit.REPLICAS, Edit.STRATEGY, Edit.CLAIM_ADDED))
        .flatMap(List::stream)
        .toList();
  }

  /** The others each stop all work for many seconds. */
  private static List<Fault> commonFaults() {
    return Stream.of(Fault.values())
        .filter(
            fault ->
                Set.of(Fault.Target.CONNECTION, Fault.Target.NODE, Fault.Target.DRAIN)
                    .contains(fault.target()))
        .flatMap(fault -> Collections.nCopies(2, fault).stream())
        .toList();
  }

  /**
   * Deals each kind once and then the extras, again and again, so that a short run has them all.
   */
  private static <T> Supplier<T> deck(List<T> kinds, List<T> extras, Random random) {
    List<T> first = new ArrayList<>(kinds);
    Collections.shuffle(first, random);
    Deque<T> cards = new ArrayDeque<>(first);
    List<T> rest = new ArrayList<>(extras);
    return () -> {
      if (cards.isEmpty()) {
        Collections.shuffle(rest, random);
        cards.addAll(rest);
        rest.clear();
        rest.addAll(kinds);
        rest.addAll(extras);
      }
      return cards.remove();
    };
  }

  /** Most reverts are of a mistake. */
  private static Optional<Story> pick(List<Story> stories, Edit edit, Random random) {
    List<Story> suited =
        stories.stream()
            .filter(story -> edit == Edit.REVERT ? story.edited() : edit.suits(story.good))
            .toList();
    List<Story> mistaken = suited.stream().filter(story -> story.mistaken).toList();
    List<Story> pool =
        edit == Edit.REVERT && !mistaken.isEmpty() && random.nextInt(4) > 0 ? mistaken : suited;
    return pool.isEmpty() ? Optional.empty() : Optional.of(pool.get(random.nextInt(pool.size())));
  }

  private static List<Spec> closing(List<Spec> fleet, List<Step> steps) {
    return fleet.stream()
        .map(
            first ->
                steps.stream()
                    .map(Step::spec)
                    .filter(spec -> spec.name().equals(first.name()))
                    .reduce(first, (earlier, later) -> later))
        .filter(Script::holdsPodsBack)
        .map(spec -> spec.spec("updateStrategy: null"))
        .toList();
  }

  private static boolean holdsPodsBack(Spec spec) {
    JsonNode strategy = spec.object().at("/spec/updateStrategy");
    return strategy.path("type").asText().equals("OnDelete")
        || strategy.at("/rollingUpdate/partition").asInt() > 0;
  }

  /**
   * One workload's manifest. A mistake lasts until the next edit, which starts from the good one.
   */
  private static final class Story {
    private Spec good;
    private Spec before;
    private boolean mistaken;

    Story(Spec first) {
      good = first;
      before = first;
    }

    boolean edited() {
      return mistaken || !good.equals(before);
    }

    Spec edit(Edit edit, Random random) {
      if (edit.isMistake()) {
        mistaken = true;
        return edit.apply(good, random);
      }
      if (edit != Edit.REVERT || !mistaken) {
        Spec next = edit == Edit.REVERT ? before : edit.apply(good, random);
        before = good;
        good = next;
      }
      mistaken = false;
      return good;
    }
  }
}
