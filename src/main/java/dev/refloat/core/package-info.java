/**
 * The planner and its vocabulary: the context of a pass, the outcome, the actions, and the
 * interfaces through which a feature takes part. It is pure, and knows no feature.
 *
 * <p>The planner asks each {@link Phase} in the order of {@code Features}, and the first outcome
 * decides the pass. If that is {@code Wait} or {@code Done}, the earlier phases get a second turn.
 * A pass that is still idle then goes to each {@code WhenIdle}.
 *
 * <p>A feature implements some of these interfaces, with a line in {@code Features} for each class:
 *
 * <ul>
 *   <li>{@code Cause}: say why a pod must go, as {@code ClaimMoves} does.
 *   <li>{@code Rule}: keep a pod for now, as {@code StepOpen} does.
 *   <li>{@code Preparation}: do something before a pod goes, as {@code StepDown} does.
 *   <li>{@code Method}: take a pod down in another way, as {@code RecoveryByRecreate} does.
 *   <li>{@code WhileStopped}: use its volumes while it is down, as {@code ClaimMoves} does.
 *   <li>{@code Afterwards}: say when it counts as back, as {@code ChecksPass} does.
 *   <li>{@code Reads}: read more of the cluster, as {@code MoveReads} does.
 *   <li>{@code Stage}: remember something about one release, as {@code StepsStage} does.
 *   <li>{@code Restraint}: keep a part of an edit from the workload for now, as {@code HeldCount}
 *       does.
 *   <li>{@code Phase}: decide a whole pass, as {@code Recreate} does.
 *   <li>{@code WhileWaiting}: work while no pod can go, as {@code ClaimSync} does.
 *   <li>{@code StallsAtDeadline}: end a long wait as Stalled, as {@code ScalingDeadline} does.
 *   <li>{@code WhenIdle}: use a pass that has nothing else to do, as {@code AnswerDrains} does.
 *   <li>{@code AwaitedEviction}: name a pod that somebody else is to evict, as {@code AnswerDrains}
 *       does.
 *   <li>{@code Grouping}: take turns with other sets, as {@code Turns} does.
 *   <li>{@code Reports}: add to status or warn, as {@code LeaderWarning} does.
 *   <li>{@code HoldsEdits}: hold a whole edit, as {@code CopyConfig} does.
 *   <li>{@code LeavesObjects}: clean up after a resource that is gone, as {@code LeftoverCopies}
 *       does.
 * </ul>
 */
@NullMarked
package dev.refloat.core;

import org.jspecify.annotations.NullMarked;
