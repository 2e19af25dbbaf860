/**
 * Decides when a workload is looked at, and how fresh that read must be. Pods and PVCs are not
 * watched, so they are polled.
 *
 * <h2>Reads</h2>
 *
 * <p>The resource, the record and the child are always read afresh. For a calm workload, a pass
 * first lists pods and PVCs from the API server's cache, which is far cheaper and may be behind. It
 * asks for no Events while a rollout's counts move. If the outcome needs more than that, the pass
 * reads again ({@link ReadStrategy}).
 *
 * <ul>
 *   <li>A cached read is enough for a report of progress, an update that starts no StatefulSet's
 *       rollout, and a new child with no replicas.
 *   <li>A read by name takes the pods of a StatefulSet of up to ten, and the PVCs and nodes of
 *       those that may go. Their volumes are read only if such a node cannot take its pod again.
 *       Budgets and leftover pods come from the cache. It is enough to say that new pods are Ready,
 *       for the write that starts a rollout, for one that leaves a set closed, and for an eviction,
 *       which the server holds to the budgets as they are.
 *   <li>Anything else, and so every delete, is read afresh.
 * </ul>
 *
 * <p>While a set's pods are to need more of what a quota limits, the last two also list all pods of
 * the namespace, to add them up.
 *
 * <h2>Lanes</h2>
 *
 * <p>The SDK's reconcilers only put a workload on the {@link Agenda}. {@link Triage} chooses its
 * {@link Lane}, and the lanes take turns. A pass that fails is tried again in the same lane.
 *
 * <ul>
 *   <li>Urgent: a change to a workload in trouble, and the steps of a recreate.
 *   <li>Usual: an edit, the end of a rollout, a closed set whose next pod is due; a stalled
 *       workload, every 1 to 8 s.
 *   <li>Bulk: a new resource, and the first look after a start. For a second after an urgent pass
 *       it takes one at a time.
 *   <li>Progress: a workload that is not Ready, every 1 to 3 s, but at most 10 passes a second in
 *       all.
 *   <li>Warned: the same, for 10 s after a warning Event about its pods, and at most 20 passes a
 *       second.
 *   <li>Resync: a workload at rest, every 10 minutes, and at most 20 a second.
 * </ul>
 *
 * <p>With 200 rollouts at once, the Progress lane comes round every 20 s, and a deadline's clock
 * may start that much later. So while more than ten wait there, {@link WarningEvents} watches
 * Events of the type Warning, to say which to look at first. It leaves out failed probes, which
 * nearly every pod has at its start. Such a cause may take two rounds to reach status.
 */
@NullMarked
package dev.refloat.operator.polling;

import org.jspecify.annotations.NullMarked;
