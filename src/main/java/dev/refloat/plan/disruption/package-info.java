/**
 * Decides which pod Refloat takes down, and whether it may go now. Pure; of plan it may use storage
 * and what that may.
 */
@NullMarked
package dev.refloat.plan.disruption;

import org.jspecify.annotations.NullMarked;
