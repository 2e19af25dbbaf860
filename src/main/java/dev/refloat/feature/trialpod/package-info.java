/**
 * {@code spec.rollout.trial}: starts one helper pod on the new template before any real pod goes.
 */
@NullMarked
package dev.refloat.feature.trialpod;

import org.jspecify.annotations.NullMarked;
