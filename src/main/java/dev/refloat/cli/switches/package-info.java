/**
 * The writes of commands such as {@code pause}, {@code promote} and {@code undo}, and their dry
 * runs.
 */
@NullMarked
package dev.refloat.cli.switches;

import org.jspecify.annotations.NullMarked;
