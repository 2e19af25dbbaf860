/**
 * Carries out an action. It is the operator's only writer of children, records, pods and PVCs, and
 * its only caller of pods and Prometheus.
 *
 * <p>What the server says only in words is read once, in {@link Refusals}. No worker waits for a
 * call: the pass ends, and the answer brings the next ({@link Calls}).
 */
@NullMarked
package dev.refloat.operator.execute;

import org.jspecify.annotations.NullMarked;
