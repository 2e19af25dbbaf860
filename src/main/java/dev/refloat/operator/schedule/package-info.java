/**
 * Decides when a pass runs, and when it writes status.
 *
 * <p>The operator SDK runs the passes of resources, with its retries and timers. {@link PassQueue}
 * is its executor, and puts workloads in trouble first. A watch wakes a workload when something
 * that it has read changes. A timer wakes one that waits, since time alone can end a wait; that
 * pass reads the cache, and so usually costs no request.
 */
@NullMarked
package dev.refloat.operator.schedule;

import org.jspecify.annotations.NullMarked;
