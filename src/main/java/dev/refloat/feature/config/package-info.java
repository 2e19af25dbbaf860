/**
 * With {@code rollout.configMaps}, the pods read immutable copies of those ConfigMaps. An edit of
 * one is then a new template, and every other feature treats it as any release.
 *
 * <ol>
 *   <li>An edit waits for related ones, since a tool applies its objects one by one.
 *   <li>The copy is created. Its name has a digest of its content, so a revert comes back to the
 *       good template.
 *   <li>{@code status.tracking.config} gets the name of the copy.
 *   <li>{@code Renderer} puts the names from status into the template. That is the only place where
 *       they enter, so the commands need no right on ConfigMaps to agree with the operator.
 * </ol>
 *
 * <p>Between the first step and the third, status must not say Ready, and a new template of the
 * resource must not go out with the old copy. If status is lost, the same content gives the same
 * names again.
 *
 * <p>A copy has the label and the annotation {@code refloat.dev/config-of}, and no owner. It is
 * deleted only after fresh lists of the namespace's pods, ControllerRevisions and ReplicaSets have
 * shown that none names it.
 */
@NullMarked
package dev.refloat.feature.config;

import org.jspecify.annotations.NullMarked;
