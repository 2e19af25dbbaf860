/**
 * Walks a route of {@code move} on a cluster. Writes resources, records and a child's metadata;
 * never a pod or a claim, and deletes no child.
 */
@NullMarked
package dev.refloat.move.live;

import org.jspecify.annotations.NullMarked;
