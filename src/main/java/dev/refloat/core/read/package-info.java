/**
 * Reads the cluster into a snapshot, and writes nothing. A feature adds its own reads through
 * {@link Reads}.
 *
 * <p>This code does not know whether its {@code Api} is the server or the operator's cache. Every
 * object is read into a tree of bounded size, so that none can fill the heap. A user's command does
 * without the nodes, volumes, classes and budgets that it may not read.
 */
@NullMarked
package dev.refloat.core.read;

import org.jspecify.annotations.NullMarked;
