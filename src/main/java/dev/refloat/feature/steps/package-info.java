/**
 * {@code spec.rollout.steps}: lets a change reach some pods, then waits for a time or an approval.
 *
 * <p>The approval is {@code refloat.dev/approved} on the resource: {@code ID-DIGEST/STEP} with a
 * digest of the step, or {@code ID/all} for a Deployment. The user or {@code promote} writes it.
 *
 * <p>A Deployment is paused in the write that brings its template. Its extra pods have a ReplicaSet
 * of their own, whose labels the Deployment does not select.
 */
@NullMarked
package dev.refloat.feature.steps;

import org.jspecify.annotations.NullMarked;
