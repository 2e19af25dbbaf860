/**
 * What only the commands ask of the planner: previews of a change and the doctor's findings. Pure;
 * may use plan and its subpackages.
 */
@NullMarked
package dev.refloat.preview;

import org.jspecify.annotations.NullMarked;
