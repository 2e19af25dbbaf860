/**
 * What the trial pod, steps, checks and leader have in common. Each is a {@link Stage}. It advances
 * its part of {@code status.tracking.stages} by this pass's answers and by the helper pods that
 * have ended. When no pod may go, {@link StageWork} chooses the next question.
 *
 * <ul>
 *   <li>The state belongs to one change: a revision, with a StatefulSet's Service and claim
 *       templates. Its {@code id} adds the generation at which that was first seen, and is part of
 *       every approval and of every helper pod's name.
 *   <li>What a pass learnt and could not write is asked again, so a crash repeats a question and
 *       skips none. Status is written first where the order matters: before any write for a new
 *       change or step, and before a helper pod is made or deleted.
 *   <li>Without status, as after a restore, a rollout starts again at its first step.
 *   <li>A helper pod belongs to the resource, and is deleted as soon as the state does not name it.
 *   <li>Before a write or a change to this state, the child and its pods are read from the server.
 * </ul>
 */
@NullMarked
package dev.refloat.core.stage;

import org.jspecify.annotations.NullMarked;
