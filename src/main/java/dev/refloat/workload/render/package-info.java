/**
 * Turns a resource into the native objects to write, merges them, and compares them by value. It is
 * pure.
 */
@NullMarked
package dev.refloat.workload.render;

import org.jspecify.annotations.NullMarked;
