/**
 * Replaces a child and keeps its pods and claims, with a file for each phase. Pure; of plan it may
 * use disruption and what that may.
 */
@NullMarked
package dev.refloat.plan.recreate;

import org.jspecify.annotations.NullMarked;
