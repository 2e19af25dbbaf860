/** The two plain ways to take a pod down: eviction and deletion. */
@NullMarked
package dev.refloat.gate.method;

import org.jspecify.annotations.NullMarked;
