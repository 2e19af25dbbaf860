/**
 * Helper pods: the one kind of pod that Refloat starts itself, for a trial, a check, a handover or
 * a copy. It is pure.
 *
 * <p>The labels {@code refloat.dev/helper-of}, {@code task}, {@code attempt} and {@code target}
 * give a helper pod's workload, its job, which try it is, and the UID of the pod that it asks
 * about.
 */
@NullMarked
package dev.refloat.task;

import org.jspecify.annotations.NullMarked;
