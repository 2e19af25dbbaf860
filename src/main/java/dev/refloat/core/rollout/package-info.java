/**
 * Facts about a rollout that several features need: pods by ordinal, which are out of date, what
 * the budgets allow, and which template was last good.
 */
@NullMarked
package dev.refloat.core.rollout;

import org.jspecify.annotations.NullMarked;
