/**
 * {@code spec.rollout.group}: of the StatefulSets of a group, only one has Ready pods taken down at
 * a time.
 *
 * <p>There is no shared object and no lock in memory. Each set writes only its own {@code
 * status.tracking.turn}, and reads the others'.
 *
 * <ol>
 *   <li>A set whose next Ready pod waits for nothing else asks for the turn, and gets a ticket
 *       ({@link Turns}).
 *   <li>When nothing in the group keeps it ({@link Group}), it writes that it holds the turn.
 *   <li>Only a later pass takes the pod ({@link GroupHasRoom}). It first reads everything from the
 *       server, and goes on only if no other set holds the turn. Of two sets that take the turn at
 *       once, at least one therefore sees the other. It then steps back, and the tickets decide.
 *   <li>The write that gives the turn up lists the pod as away, and later as unchecked. So there is
 *       no moment at which the others see neither the turn nor the pod.
 * </ol>
 *
 * <p>A set that is kept by another's pods or release is passed over in the queue. So it never keeps
 * the set that it waits for. Two sets that each have a failing pod block each other's healthy pods,
 * so both ask for the failing one first, and that waits only for pods that are really down.
 */
@NullMarked
package dev.refloat.feature.groups;

import org.jspecify.annotations.NullMarked;
