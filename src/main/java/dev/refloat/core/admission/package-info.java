/**
 * Asks the server by dry run before a write, judges quotas and sizes, and holds what would be
 * refused.
 *
 * <p>Of a new child that takes over no pod, only the pod and the PVCs are tried.
 */
@NullMarked
package dev.refloat.core.admission;

import org.jspecify.annotations.NullMarked;
