/**
 * Carries out {@code adopt} and {@code release} on a cluster. It writes resources, records and a
 * child's metadata. Of a pod it only removes Refloat's finalizer. It never writes a PVC, and
 * deletes no child.
 */
@NullMarked
package dev.refloat.cli.adoption.live;

import org.jspecify.annotations.NullMarked;
