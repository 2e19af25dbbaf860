package dev.refloat.story;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** What a story's StatefulSet or cluster has, each in that percentage of the stories. */
enum Trait {
  STEPS(75),
  CHECKS(65),
  TRIAL_POD(20),
  LEADER(45),
  ZONES(30),
  MEMBERSHIP(40),
  IN_PLACE(40),
  CONFIG(30),
  AUTO_ROLLBACK(40),
  PARALLEL(50),
  BUDGET(20),
  /** Data on volumes, which may be moved and reseeded. */
  VOLUMES(35),
  /** With volumes. */
  SNAPSHOTS(25),
  /** With snapshots. Releases may convert the data. */
  RESTORES(15),
  /** With volumes. Three nodes in two zones, which are cordoned, stopped and deleted. */
  NODES(30),
  SLOW_STOPS(25),
  LAGGING_WATCHES(65),
  TORN_READS(50),
  /** Without it each pass is that of a new operator, with only the cache left to it. */
  OPERATOR_REMEMBERS(70);

  private final int percentage;

  Trait(int percentage) {
    this.percentage = percentage;
  }

  static Arbitrary<Set<Trait>> byChance() {
    return Combinators.combine(Stream.of(values()).map(Trait::orNone).toList())
        .as(drawn -> drawn.stream().flatMap(Set::stream).collect(Collectors.toSet()));
  }

  private Arbitrary<Set<Trait>> orNone() {
    return Arbitraries.frequency(
        Tuple.of(100 - percentage, Set.of()), Tuple.of(percentage, Set.of(this)));
  }
}
