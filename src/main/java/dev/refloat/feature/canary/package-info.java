/**
 * While a release is unproven, each ordinal returns on the template that it had, and an added one
 * comes on the old template.
 *
 * <p>While the updated pods are the highest, a partition does that. Kubernetes has no strategy for
 * any other order, so then:
 *
 * <ol>
 *   <li>The set rests on a partition above all pods, and every pod that is lost or added comes old.
 *   <li>Each updated pod is pinned: it has the finalizer {@code refloat.dev/canary}, which keeps
 *       its name taken. So has a pod that the gate is about to take.
 *   <li>Once a pinned pod has stopped and the controller would create it next, the set goes to
 *       OnDelete and the finalizer is lifted.
 *   <li>Once the pod exists again it is pinned, and the partition returns.
 * </ol>
 *
 * <p>The task {@code canary} in status has the ordinals that have had the new template, for when
 * their pods are missing. {@code canary/ahead} takes its place while Kubernetes' current revision
 * is not the good one.
 *
 * <p>A set with no pods forgets its old revision, and so does a new one. {@link AtZero} gives it
 * back. The canaries that outlive a deleted set stay pinned until the new one has the release.
 */
@NullMarked
package dev.refloat.feature.canary;

import org.jspecify.annotations.NullMarked;
