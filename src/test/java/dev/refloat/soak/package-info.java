/**
 * The fault soak: seeded edits of many workloads while the operator and the cluster fail. It runs
 * the built jar on a local cluster of its own.
 *
 * <p>Two copies of the operator run with leader election, each behind a proxy on loopback. The API
 * server's priority and fairness is off. As a kubelet would, the soak restarts a copy that ends or
 * fails {@code /healthz} three times. It never restarts the garbage collector, since users cannot.
 *
 * <h2>Tenants</h2>
 *
 * <p>Eight StatefulSets and two Deployments cross the features, on three nodes in two zones. All
 * have steps with approvals, and a check. Each set also moves its data, and has by chance a leader,
 * membership, zones, resizes in place, a trial pod, autoRollback and snapshots. The first has them
 * all, and a PodDisruptionBudget. Two sets are a group. Three sets and the Deployments read a
 * ConfigMap. Each {@link Tenant} makes one {@link UserAction} after the other, and ends with a good
 * release that must arrive.
 *
 * <p>Each write of a tenant is copied from etcd into a {@link dev.refloat.model.Mirror}, where the
 * model's judges see it. They excuse a write of the operator if a user or a node changed something
 * after its last fresh read, and the run counts those. {@code MirroredSet} also lets a pod return
 * on either template if it never ran, or was lost while the controller had yet to see a new spec.
 * Nor does it know how far the operator's watches are, so a pod that is lost under OnDelete may
 * return new. A set's data is a word that a pod rewrites when it starts and stops, and that a copy
 * pod and a snapshot copy.
 *
 * <h2>The fleet</h2>
 *
 * <p>Up to 50 more workloads, mostly without stages, get each kind of {@link Edit} of a native
 * field: one for every four of the tenants. Their node is never lost. Of the 35 StatefulSets, 24
 * have {@code whenDeleted: Delete} and ten start with {@code rollout}. Ten workloads have a
 * PodDisruptionBudget. The edits pause only while 16 workloads are unanswered or in a recreate.
 *
 * <h2>Stories</h2>
 *
 * <p>After every 50th edit, a set of its own plays the next of these:
 *
 * <ul>
 *   <li>A crashing image is rolled back. It may cost: one pod.
 *   <li>{@code release} in the middle of an edit, then {@code adopt}. It may cost: no pod.
 *   <li>The resource is deleted under {@code Orphan} during a recreate, and applied again. It may
 *       cost: no pod.
 *   <li>A new image while the node is lost. It may cost: no pod until it is back.
 *   <li>Pods, revisions and the resource are restored into another namespace. It may cost: no pod.
 *   <li>With stages: an image that cannot be pulled, one that fails its check, then a good one. It
 *       may cost: no pod; one; one until the approval.
 *   <li>With a leader, two zones, two approvals and a {@code prometheus} check. It may cost: one
 *       pod for each step, the leader's zone and the leader last.
 *   <li>A Deployment whose first release fails its {@code run} check, then a good one. It may cost:
 *       no old pod until the approval.
 *   <li>A claim template is renamed with {@code copyFrom}. It may cost: each pod once.
 * </ul>
 *
 * <h2>Faults</h2>
 *
 * <ul>
 *   <li>Leader killed: SIGKILL.
 *   <li>Leader frozen: SIGSTOP until the standby has the lease, then SIGCONT. It must then exit.
 *   <li>Operator down: both copies are killed, and stay down until some deleted pods are back.
 *   <li>Node lost: for 12 s its pods are unready, and none starts or finishes terminating.
 *   <li>Node drained: it is cordoned, and its pods are evicted through the webhook, for up to 25 s.
 *   <li>API server; controller manager: SIGKILL and a restart.
 *   <li>Collector lagged: the garbage collector, a process of its own here, hears nothing of pods
 *       until a set has been recreated twice, or for 45 s.
 *   <li>409, 429, 500: ten requests get that reply, the lease's too. Only writes get a 409.
 *   <li>Lost replies: ten writes are carried out, and their connections closed.
 *   <li>Watches dropped: the leader's are closed.
 *   <li>Watches stalled: the leader's stay open and carry nothing, until it is restarted.
 * </ul>
 *
 * <h2>Checks</h2>
 *
 * <p>The watcher reads every write from etcd, in order, so it misses none while the API server is
 * down. It judges the fleet. {@code WatcherTest} and {@code MirrorTest} make the checks fail.
 *
 * <ul>
 *   <li>{@code CLAIM_KEPT}, at each write of a claim: it has its UID and no deletion timestamp.
 *   <li>{@code DATA_KEPT}, at each start of a pod, and each end of a volume: the pod finds the word
 *       that it left, and some volume still has it. The disks judge this, for the tenants too.
 *   <li>{@code CAUSE}, at each end of a healthy pod: a spec that may still be in force scales it
 *       away, or has another template and reaches it.
 *   <li>{@code BUDGET}, at each such end in a rollout: no more pods are down than {@code
 *       maxUnavailable} allows. That goes for Kubernetes' own rollouts too.
 *   <li>{@code EVICTION}, at each delete of a pod by Refloat: the pod was not healthy, so no
 *       disruption budget was bypassed.
 *   <li>{@code NOT_ADOPTED}, at each write of a pod or ReplicaSet: no neighbour has become its
 *       controller.
 *   <li>{@code NEVER_BACK}, at the return of a pod that was lost in a gap: it has no template that
 *       was left behind.
 *   <li>{@code TRUE_READY}, at each write while a resource is Ready: the child is as asked, and all
 *       pods are healthy on that template.
 *   <li>{@code STORY}, at each step of a story: it arrives, with the same claims, and just the pods
 *       above are new. The story judges this, by UIDs.
 *   <li>{@code RETURNS_ALONE}, with the operator down: a first pod that no finalizer holds returns.
 *   <li>{@code MODELS_JUDGES}: see the tenants.
 *   <li>{@code ENDING}, at the end, once partitions and OnDelete are lifted: it is Ready with no
 *       trace of a recreate, or Stalled for a cause that is there.
 * </ul>
 *
 * <p>To see that the soak can fail, take {@code EditInGap} out of a copy of the source and run
 * {@code ./soak --seed 7 --edits 60 --faults 1}.
 */
package dev.refloat.soak;
