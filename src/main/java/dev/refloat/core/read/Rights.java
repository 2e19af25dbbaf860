package dev.refloat.core.read;

import dev.refloat.kube.ApiException;
import java.util.Optional;
import java.util.function.Supplier;

/** For reads that a user's command may not be allowed to make, and can do without. */
public final class Rights {
  private Rights() {}

  /** Empty if the server forbids it. */
  public static <T> Optional<T> ifAllowed(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (ApiException e) {
      if (e.code() != 403) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
