/**
 * The planner and its vocabulary: the context of a pass, the outcome, the actions, and the
 * interfaces through which a feature takes part. It is pure, and knows no feature.
 */
@NullMarked
package dev.refloat.core;

import org.jspecify.annotations.NullMarked;
