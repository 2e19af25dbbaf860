package dev.refloat.core.read;

import dev.refloat.core.Feature;
import java.util.Optional;

/**
 * A feature that keeps a record of its own for a StatefulSet, in a ControllerRevision with the
 * label {@code refloat.dev/record}. The operator makes passes while there is one, even with no
 * resource.
 */
public interface KeepsRecord extends Feature {
  String recordName(String set);

  /** Empty for the name of any other record. */
  Optional<String> setOf(String recordName);
}
