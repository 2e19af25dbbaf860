/**
 * The state of one rollout: its deadline, its rollback, and what status remembers of it. Pure; of
 * plan it may use admission and what that may.
 */
@NullMarked
package dev.refloat.plan.rollout;

import org.jspecify.annotations.NullMarked;
