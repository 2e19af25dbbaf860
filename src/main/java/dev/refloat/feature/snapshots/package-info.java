/**
 * Takes and keeps VolumeSnapshots of a pod's PVCs, when it goes for a release. A snapshot has the
 * last write of the old pod, and nothing of the new one.
 *
 * <ol>
 *   <li>A finalizer keeps the old pod's name taken ({@link SnapshotHold}, {@link HoldExposedPods}).
 *   <li>Once the pod has ended and its node has unmounted the volumes, each PVC gets a snapshot
 *       ({@link TakeSnapshots}).
 *   <li>Once all are cut, they lose the mark {@code pending}, and the finalizer is lifted.
 *   <li>If they are not cut in time, that is noted, they are deleted, and the pod returns under a
 *       partition ({@link ReturnAsItWas}).
 * </ol>
 *
 * <h2>Traps</h2>
 *
 * <ul>
 *   <li>The kubelet ends a pod once its bind mounts are gone, which flushes nothing. Only the
 *       node's {@code status.volumesInUse} tells that the file system is unmounted, up to 10 s
 *       late.
 *   <li>A snapshot's {@code status.error} is not final, and {@code creationTime} may be absent.
 *   <li>A snapshot that is not ready, even a failed one, keeps its PVC from being deleted.
 *   <li>Kubernetes does not compare a named class's driver with the volume's.
 * </ul>
 *
 * <h2>What is stored</h2>
 *
 * <p>All keys have the prefix {@code refloat.dev/}. Those of a snapshot are in {@code
 * workload.VolumeSnapshot}. On a pod, {@code snapshot} is the finalizer, its label and its
 * explanation, and {@code snapshot-since} starts the two minutes. On the StatefulSet, {@code
 * snapshot-failed} is a {@link FailedSnapshot} as JSON.
 */
@NullMarked
package dev.refloat.feature.snapshots;

import org.jspecify.annotations.NullMarked;
