/**
 * How one pod of a StatefulSet is replaced. {@link Gate} gives the order of its parts. It is pure,
 * and knows no feature.
 *
 * <p>On the StatefulSet, {@code refloat.dev/gate: closed} says that its update strategy is
 * Refloat's for now. {@code refloat.dev/promoted} is JSON with the revision that was promoted, and
 * the pods that were down then.
 */
@NullMarked
package dev.refloat.gate;

import org.jspecify.annotations.NullMarked;
