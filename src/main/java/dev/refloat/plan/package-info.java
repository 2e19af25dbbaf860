/**
 * Decides the next step from a snapshot and the time: a table of contents over its subpackages.
 * Pure; may use all of them.
 */
@NullMarked
package dev.refloat.plan;

import org.jspecify.annotations.NullMarked;
