/**
 * Moves data: to a PVC that takes another's place, or into one that {@code copyFrom} names.
 * docs/storage.md gives the phases. A restore and a reseed are the same replacement of a PVC from
 * another {@link ClaimSource}; {@link Replacement} says which are due.
 *
 * <p>One pod's move is kept in a record with no owner, so that it ends even if its resource is
 * deleted. A copy pod is named by the UID of the held pod, so its verdict counts for no other.
 *
 * <h2>Traps</h2>
 *
 * <p>Each of these would start a pod on an empty volume, or hold it for ever.
 *
 * <ul>
 *   <li>Kubernetes skips a reserved volume that is too small for the new PVC, and makes an empty
 *       one. So from the hold until the PVC is bound, the set keeps the template that the copy was
 *       made from ({@link Migration}).
 *   <li>A scale-down under {@code whenScaled: Delete} makes the held pod its PVC's owner, and a
 *       scale-up does not undo that. So before a pod is let go, a complete volume is reserved for
 *       each PVC that would go with it ({@link UndoSwap}).
 *   <li>A copy pod on a silent node may go on writing. So no second copy goes to its target. The
 *       move is undone, and the next has a target of another name.
 *   <li>Any scheduled pod that names a PVC, even a finished one, keeps it from going. So no pod is
 *       held and no PVC deleted while there is one ({@link Storage#otherUsers}).
 *   <li>The controller creates missing PVCs even for running pods. So {@code copyFrom} makes and
 *       marks its targets before the set has their template ({@link FillClaims}).
 *   <li>A PVC can be made and bound between two reads of a pass, and to reserve its volume again
 *       would leave it Lost. So volumes are read before PVCs ({@link StorageObjects}), and written
 *       only in the version that was read.
 *   <li>A namespace is emptied kind by kind, so the resource can go while its PVCs still look safe.
 *       So each pass reads the namespace. If that is being deleted, {@link NamespaceDeletion} lifts
 *       the finalizers and writes nothing else.
 * </ul>
 *
 * <h2>Where each check is</h2>
 *
 * <ul>
 *   <li>{@link MovingClaims}: which PVCs move. Only one that is older than its set can have missed
 *       an edit.
 *   <li>{@code copy.sh} and {@link CopyFailure}: whether the target is empty, and not the source.
 *       It gets a marker file, and nothing is deleted on a volume without one.
 *   <li>{@link VolumeSteps}: whether a target's volume may be reclaimed, or a volume be given to
 *       another PVC.
 *   <li>{@link RestoredRecord}: whether the record was made in this namespace.
 *   <li>{@link CopyClaims}: whether the old PVC can go, and the pod can return.
 *   <li>{@link CopyPlacement} and {@link CopyUser}: where the copy runs, and as whom.
 *   <li>{@link FillSources}: whether the sources of {@code copyFrom} are safe.
 *   <li>{@link MoveAndRollout}: whether a later edit goes first, and whether the deadline's clock
 *       runs.
 * </ul>
 *
 * <h2>What is stored</h2>
 *
 * <p>All keys have the prefix {@code refloat.dev/}.
 *
 * <ul>
 *   <li>The record is the ControllerRevision {@code NAME.migration.refloat}, with {@code
 *       data.format} 2 and {@code data.namespace}. Its annotation {@code migration} is the {@link
 *       MigrationPlan} as JSON: the pod, the phase, each PVC with its volumes, and the sources of
 *       {@code copyFrom}. Format 1 is read too. A restore or a reseed has format 3.
 *   <li>On the StatefulSet, {@code restore} and {@code reseed} are a user's {@code ClaimRequest}.
 *       On a pod, the finalizer {@code restore} keeps it from returning before its restore. On a
 *       PVC, {@code first-pod} is the note of {@link FirstPods}.
 *   <li>On the StatefulSet, {@code edited-claims} holds {@code NAME=BYTES} for each edited claim
 *       template that some PVC has yet to follow, with its size before.
 *   <li>On a pod, the finalizer {@code migration} keeps it from returning before its final copy.
 *   <li>On a volume, {@code reclaim-policy} is the policy to return to.
 *   <li>On a target PVC, the label {@code copy-for} says that it is not complete yet; copy pods
 *       have it too. {@code copy-from} is its source, {@code copy-spec} a digest of the spec that
 *       was asked for, {@code first-copy} says that the first copy is made, {@code copy-node} is
 *       the node that it was made for, and {@code copy-as} who copies once root has failed.
 *   <li>After a {@code copyFrom}, {@code copied-from} on the target names the source, and {@code
 *       copied-to} on the source names the target. {@code source-reused} says that a pod has used
 *       the source since.
 *   <li>On a PVC, {@code follows-template} is a digest of the template for which it is not to move,
 *       or not again. The label {@code retired-from} says that it keeps an old volume of that
 *       workload.
 * </ul>
 */
@NullMarked
package dev.refloat.feature.migration;

import org.jspecify.annotations.NullMarked;
