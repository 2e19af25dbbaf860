/**
 * {@code spec.recovery}: the rules for when an unready pod may be replaced, so that a fix reaches a
 * pod that blocks its own rollout.
 */
@NullMarked
package dev.refloat.feature.recovery;

import org.jspecify.annotations.NullMarked;
