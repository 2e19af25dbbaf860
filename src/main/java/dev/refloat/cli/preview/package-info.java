/** Turns the planner's answers into what {@code plan} and {@code doctor} say. It is pure. */
@NullMarked
package dev.refloat.cli.preview;

import org.jspecify.annotations.NullMarked;
