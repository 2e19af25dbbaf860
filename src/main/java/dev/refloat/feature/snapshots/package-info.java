/** Takes and keeps VolumeSnapshots of a pod's PVCs, when it goes for a release. */
@NullMarked
package dev.refloat.feature.snapshots;

import org.jspecify.annotations.NullMarked;
