/**
 * Keeps PVCs in line with their claim templates: labels, annotations and growth. A PVC is written
 * only if it is surely the workload's own.
 *
 * <p>It stores {@code refloat.dev/template-keys} on each PVC: JSON with the keys that came from its
 * template. On the StatefulSet, {@code refloat.dev/grown} names the claim templates whose late PVCs
 * are still to grow.
 */
@NullMarked
package dev.refloat.feature.claims;

import org.jspecify.annotations.NullMarked;
