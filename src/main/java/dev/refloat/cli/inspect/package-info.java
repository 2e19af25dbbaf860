/**
 * Looks at workloads for {@code plan}, {@code status} and {@code doctor}. It reads and makes dry
 * runs, and never writes.
 */
@NullMarked
package dev.refloat.cli.inspect;

import org.jspecify.annotations.NullMarked;
