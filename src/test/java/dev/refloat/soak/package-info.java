/**
 * The fault soak: seeded edits of a fleet while the operator and the cluster fail. It runs the
 * built jar on a local cluster of its own, and needs no test library.
 *
 * <p>Two copies of the operator run with leader election, each behind a proxy on loopback. The API
 * server's priority and fairness is off. As a kubelet would, the soak restarts a copy that ends or
 * fails {@code /healthz} three times. Of the 35 StatefulSets, 24 have {@code whenDeleted: Delete}
 * and ten start with {@code rollout}. Ten of the 50 workloads have a disruption budget.
 *
 * <p>The edits go on during the faults, and pause only while 16 workloads are unanswered or in a
 * recreate. After every fifth edit, one of the five sets that move gets another size, class, count
 * or image, or loses a pod. Their data is a word that a pod rewrites when it starts and stops, and
 * that a copy pod copies.
 *
 * <h2>Stories</h2>
 *
 * <p>After every 25th edit, a set of its own plays the next of these:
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
 *   <li>API server; controller manager and collector: SIGKILL and a restart.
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
 * down. {@code WatcherTest} makes its checks fail.
 *
 * <ul>
 *   <li>{@code CLAIM_KEPT}, at each write of a claim: it has its UID and no deletion timestamp.
 *   <li>{@code DATA_KEPT}, at each start of a pod, and each end of a volume: the pod finds the word
 *       that it left, and some volume still has it. The disks judge this, for the sets that move
 *       too.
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
 *   <li>{@code ENDING}, at the end, once partitions and OnDelete are lifted: it is Ready with no
 *       trace of a recreate, or Stalled for a cause that is there.
 * </ul>
 *
 * <p>To see that the soak can fail, take {@code EditInGap} out of a copy of the source and run
 * {@code ./soak --seed 7 --edits 60 --faults 1}.
 */
package dev.refloat.soak;
