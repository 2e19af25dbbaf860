/** Puts progress, causes and warnings into words. Pure; may use every other subpackage of plan. */
@NullMarked
package dev.refloat.plan.status;

import org.jspecify.annotations.NullMarked;
