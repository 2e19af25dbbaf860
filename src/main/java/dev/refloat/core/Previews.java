package dev.refloat.core;

import dev.refloat.api.RefloatSpec;
import java.util.List;

/** A feature that has something to say in {@code kubectl refloat plan}. */
public interface Previews extends Feature {
  /** The names of the guards that these fields ask for. The command warns if an edit drops one. */
  default List<String> guards(RefloatSpec options) {
    return List.of();
  }

  /** What a change would have to pass, one to a line. */
  default List<String> stages(RefloatSpec options) {
    return List.of();
  }

  /** The pods that would leave, or else join, in their order. */
  default List<String> members(RolloutContext context, boolean leaving) {
    return List.of();
  }
}
