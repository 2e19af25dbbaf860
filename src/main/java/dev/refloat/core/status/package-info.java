/**
 * Renders status: progress, the cause of a wait, warnings, and what {@code status.tracking}
 * remembers. A feature adds its own part through {@link Reports}.
 */
@NullMarked
package dev.refloat.core.status;

import org.jspecify.annotations.NullMarked;
