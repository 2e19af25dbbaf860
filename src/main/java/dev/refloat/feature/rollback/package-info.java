/**
 * Returns to the last good template, after a failure or an abort.
 *
 * <p>While another template is tried, {@code refloat.dev/fallback} on the child holds the last good
 * one as JSON. After a rollback it also holds the cause, and a StatefulSet's revision that was
 * given up gets the same annotation. On the resource, the user writes the revision to abort into
 * {@code refloat.dev/aborted}, and {@code undo} writes a digest of its template into {@code
 * refloat.dev/undone-to}.
 */
@NullMarked
package dev.refloat.feature.rollback;

import org.jspecify.annotations.NullMarked;
