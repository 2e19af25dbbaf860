/**
 * Claims: their labels, their growth, and what a change of their templates needs. Pure; of plan it
 * may use rollout and what that may.
 */
@NullMarked
package dev.refloat.plan.storage;

import org.jspecify.annotations.NullMarked;
