/**
 * What a decision rests on: the snapshot, the answers so far, and what the resource asks for. Pure;
 * of plan it may use only step.
 */
@NullMarked
package dev.refloat.plan.input;

import org.jspecify.annotations.NullMarked;
