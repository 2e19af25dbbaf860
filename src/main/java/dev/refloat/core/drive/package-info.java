/**
 * Drives a rollout once the StatefulSet or Deployment is as its resource asks. Each kind has a
 * {@link RolloutDriver}. If no pod can go, each {@link WhileWaiting} is offered the pass.
 */
@NullMarked
package dev.refloat.core.drive;

import org.jspecify.annotations.NullMarked;
