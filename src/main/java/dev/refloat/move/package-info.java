/**
 * Decides how manifests and live workloads move between the native kinds and ours. Pure; its steps
 * are carried out by {@code move.live}.
 */
@NullMarked
package dev.refloat.move;

import org.jspecify.annotations.NullMarked;
