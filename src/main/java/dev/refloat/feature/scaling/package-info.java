/**
 * {@code spec.rollout.membership}: a StatefulSet is scaled one pod at a time, and its program is
 * told of each member that leaves or joins.
 *
 * <ol>
 *   <li>{@link HeldCount} keeps the resource's count from the StatefulSet.
 *   <li>To scale down, {@link SurplusMember} gives the highest pod to the gate. After the rules and
 *       {@link MemberLeaves}, {@link LowerReplicas} lowers the count by one.
 *   <li>To scale up, {@link Scaling} notes the next member as joining, which lets the count rise by
 *       one. It runs the hook and the checks, and then notes the next.
 * </ol>
 *
 * <p>The note is {@code refloat.dev/member} on the StatefulSet ({@link MemberNote}). It is written
 * before a hook starts, so a member that may have left always joins again if it is to stay. A hook
 * whose result did not reach status runs again.
 */
@NullMarked
package dev.refloat.feature.scaling;

import org.jspecify.annotations.NullMarked;
