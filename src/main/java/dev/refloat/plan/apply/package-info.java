/**
 * Creates, adopts and updates the child, or leads up to its recreate. Pure; of plan it may use
 * recreate and what that may.
 */
@NullMarked
package dev.refloat.plan.apply;

import org.jspecify.annotations.NullMarked;
