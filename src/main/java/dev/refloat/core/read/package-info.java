/**
 * Reads the cluster into a snapshot, and writes nothing. A feature adds its own reads through
 * {@link Reads}.
 *
 * <p>Pods and PVCs are listed, not watched, so memory follows the managed workloads. Every object
 * is read into a tree of bounded size, so that none can fill the heap. A user's command does
 * without the nodes, volumes, classes and budgets that it may not read.
 */
@NullMarked
package dev.refloat.core.read;

import org.jspecify.annotations.NullMarked;
