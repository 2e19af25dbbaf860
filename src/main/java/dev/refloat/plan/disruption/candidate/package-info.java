/**
 * Which pods must go, why, and which first. Pure; a cause is a file and a line in {@code
 * Candidates}.
 */
@NullMarked
package dev.refloat.plan.disruption.candidate;

import org.jspecify.annotations.NullMarked;
