package dev.refloat.core.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.refloat.api.Reason;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import java.util.Optional;

/**
 * Refloat keeps copies of a spec, for which the server has only so much room. Its own refusal would
 * name an annotation that the user never wrote, or look like a passing fault of etcd.
 */
public final class SizeLimits {
  private static final int KIB = 1024;
  private static final int ANNOTATIONS = 256 * KIB;

  /** A record is stored in base64, and etcd takes 1.5 MiB unless told otherwise. */
  private static final int RECORD = 1100 * KIB;

  private SizeLimits() {}

  public static Optional<Obstacle> ofChild(RolloutContext context, Child child) {
    long size =
        child.meta().annotations().entrySet().stream()
            .mapToLong(entry -> bytes(entry.getKey()) + bytes(entry.getValue()))
            .sum();
    return tooLarge(
        context,
        "its annotations, with the copies of its spec that Refloat keeps there,",
        size,
        ANNOTATIONS);
  }

  public static Optional<Obstacle> ofRecord(RolloutContext context, Child old, Child replacement) {
    long size = old.reborn().bytes() + replacement.bytes() + old.template().bytes();
    return tooLarge(context, "the record of its recreate", size, RECORD);
  }

  private static long bytes(String text) {
    return text.getBytes(UTF_8).length;
  }

  private static Optional<Obstacle> tooLarge(
      RolloutContext context, String what, long size, int room) {
    return size <= room
        ? Optional.empty()
        : Optional.of(
            new Obstacle.Hold(
                Reason.SpecRefused.saying(
                    "%s is too large: %s would take %d KiB, and there is room for %d. Nothing was changed. Keep the resource under 100 KiB, for example by moving scripts and settings into a ConfigMap."
                        .formatted(context.title(), what, (size + KIB - 1) / KIB, room / KIB))));
  }
}
