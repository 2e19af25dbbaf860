package dev.refloat.core;

import dev.refloat.api.StatusMessage;
import java.util.Optional;

/**
 * A feature that may keep a whole edit from the child, or keep a child from being created. As in
 * any hold, the replica count still follows.
 */
public interface HoldsEdits extends Feature {
  Optional<StatusMessage> holdOfEdit(RolloutContext context);
}
