package dev.refloat.core;

import dev.refloat.api.StatusMessage;
import java.util.Optional;

/**
 * What a pass comes to. An outcome is made once, by the code that decides, and nothing changes it.
 * Status is rendered from it afterwards.
 */
public sealed interface Outcome permits Act, Ask, Persist, Wait, Done {
  /** What the conditions are to say. */
  StatusMessage status();

  /** Present if the pass has nothing to do. */
  default Optional<Assessment> idle() {
    return Optional.empty();
  }
}
