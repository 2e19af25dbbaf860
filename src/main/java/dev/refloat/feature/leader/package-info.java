/**
 * {@code spec.rollout.leader}: finds the leader, keeps it for last, and has it step down before it
 * goes.
 */
@NullMarked
package dev.refloat.feature.leader;

import org.jspecify.annotations.NullMarked;
