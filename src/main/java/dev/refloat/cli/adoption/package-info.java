/**
 * Decides how manifests and live workloads change between the native kinds and Refloat's, for
 * {@code convert}, {@code adopt} and {@code release}. It is pure; {@code adoption.live} carries its
 * steps out.
 */
@NullMarked
package dev.refloat.cli.adoption;

import org.jspecify.annotations.NullMarked;
