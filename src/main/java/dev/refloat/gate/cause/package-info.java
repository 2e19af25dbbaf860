/** The causes for a pod to go that belong to no feature. */
@NullMarked
package dev.refloat.gate.cause;

import org.jspecify.annotations.NullMarked;
