/**
 * {@code spec.rollout.checks}: HTTP requests, Prometheus queries and helper pods that must pass
 * before a pod goes, or before the next one does.
 */
@NullMarked
package dev.refloat.feature.checks;

import org.jspecify.annotations.NullMarked;
