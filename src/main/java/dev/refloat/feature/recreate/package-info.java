/**
 * Replaces a StatefulSet or Deployment and keeps its pods and PVCs, for a change that Kubernetes
 * does not take in place, or for a recovery.
 *
 * <p>An orphaning delete races the garbage collector, which deletes a dependent whose owner
 * reference it learnt of too late. And any controller adopts an orphan that its selector matches.
 * So nothing is left with the old child as its only owner, and no pod or ReplicaSet is ever without
 * a controller:
 *
 * <ol>
 *   <li>Dry-run the replacement, its pod and the delete. Wait until the child has seen its spec,
 *       owns its pods and is not scaling down. It need not be healthy, but must have no finalizers.
 *   <li>Write the record. If the child or the resource changes before step 5, drop the record and
 *       start again. Touch the child first, so that a delete which another copy of the operator has
 *       already decided on fails its precondition.
 *   <li>Protect the PVCs. If the set deletes them, set {@code whenDeleted: Retain} and wait until
 *       its controller has seen that. An unhealthy set may not let go of them; then wait 10 s more
 *       for the collector. Mark PVCs that Argo CD may track by label with {@code Prune=false}; the
 *       mark stays.
 *   <li>Make the record the controller of the pods or ReplicaSets. Make it a second owner of the
 *       revisions, which a new set must find at its first look. A Deployment is paused first, or it
 *       would make new ReplicaSets.
 *   <li>Orphan-delete the child, remove the stuck pod if this is a recovery, relabel if the
 *       selector changes, and create the replacement. The time with no child is the gap. In the
 *       middle of a rollout, or if an unproven release has come since, a set is first created on
 *       the revision in force, which it would otherwise not know, and with only the low ordinals
 *       that had that revision ({@link InterimChild}). So no lost pod returns on an older template.
 *   <li>Once its controller has seen its latest spec, put the replacement in the record's place, in
 *       one write for each pod. Then drop the record.
 * </ol>
 *
 * <p>After an edit in the gap, {@link EditInGap} chooses the child. It is as the resource now asks,
 * if the server takes that and it needs no further recreate. Otherwise it is as the old child was,
 * and the edit follows like any other. If the replacement is refused after all, the old child is
 * created again from the record, and the change is held.
 *
 * <p>A garbage collector that missed the replacement of a pod, as across a restart of the API
 * server, can fail to orphan for ever. After a minute Refloat lists the namespace's pods, PVCs and
 * revisions ({@link SoleDependents}). If none has the old child as its only owner, it removes the
 * finalizer {@code orphan} itself. Otherwise it stalls and names them. The same goes for the
 * record.
 *
 * <p>Under {@code deletionPolicy: Delete} the resource owns the record, so deleting it mid-way
 * takes the pods too. Under {@code Orphan} the record is finished without it. A record that guards
 * nothing, as after a restore from backup, is discarded.
 *
 * <h2>What is stored</h2>
 *
 * <p>The record is the ControllerRevision {@code NAME.msts.refloat} or {@code
 * NAME.mdeploy.refloat}, with the label {@code refloat.dev/record}. It has {@code data.format} 1,
 * and in {@code data.plan} the base64 of JSON with the old child, its UID and the replacement. On
 * it, {@code refloat.dev/retained-at} says when the wait of step 3 began, and {@code
 * refloat.dev/refused} that the old child is being put back.
 *
 * <p>On the child, {@code refloat.dev/interim} marks the first set of step 5, {@code
 * refloat.dev/refused} a replacement that was refused, and {@code refloat.dev/nudged} a touch.
 * {@code refloat.dev/replacing} is JSON with the claim templates that were added and removed and
 * whether the Service changed, until each pod has that.
 */
@NullMarked
package dev.refloat.feature.recreate;

import org.jspecify.annotations.NullMarked;
