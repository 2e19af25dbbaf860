/**
 * Looks at workloads for the commands plan, status and doctor. Reads and makes dry runs; never
 * writes.
 */
@NullMarked
package dev.refloat.inspect;

import org.jspecify.annotations.NullMarked;
