package dev.refloat.soak;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Chooses the requests that get a wrong reply or none. A fault is a number of them and no span of
 * time, so that it strikes however slow the machine is.
 */
final class Tampering {
  private static final int REQUESTS_PER_FAULT = 10;

  private final Random random;
  private final List<Fault> due = new ArrayList<>();
  private final Map<Fault, Integer> struck = new EnumMap<>(Fault.class);

  private final Set<String> heldGaps = new HashSet<>();

  Tampering(long seed) {
    this.random = new Random(seed);
  }

  synchronized void arm(Fault fault) {
    for (int i = 0; i < REQUESTS_PER_FAULT; i++) {
      due.add(fault);
    }
  }

  /** While it is held, no child can be created in that namespace. */
  synchronized void holdGap(String namespace, boolean held) {
    if (held) {
      heldGaps.add(namespace);
    } else {
      heldGaps.remove(namespace);
    }
  }

  /** Most requests pass, or a pass would never get beyond its first. */
  synchronized Optional<Fault> choose(Message request) {
    if (heldGaps.stream().anyMatch(request::createsChildIn)) {
      return Optional.of(Fault.REPLIES_500);
    }
    if (random.nextInt(request.changesSomething() ? 3 : 12) > 0) {
      return Optional.empty();
    }
    Optional<Fault> chosen =
        due.stream()
            .filter(
                fault ->
                    request.changesSomething()
                        || fault == Fault.REPLIES_429
                        || fault == Fault.REPLIES_500)
            .findFirst();
    chosen.ifPresent(
        fault -> {
          due.remove(fault);
          struck.merge(fault, 1, Integer::sum);
        });
    return chosen;
  }

  synchronized Map<Fault, Integer> struck() {
    return new EnumMap<>(struck);
  }
}
