package dev.refloat.soak.watcher;

/** What the watcher holds the operator to. */
public enum Check {
  /** At each write of a claim: it keeps its UID and gets no deletion timestamp. */
  CLAIM_KEPT,
  /** At each start of a pod and each end of a volume: the pod's last data is there. */
  DATA_KEPT,
  /** At each end of a healthy pod: a spec asks for it. */
  CAUSE,
  /** At each end of a healthy pod in a rollout: no more are down than maxUnavailable allows. */
  BUDGET,
  /** At each delete of a pod by Refloat: it was not healthy, for such a pod must be evicted. */
  EVICTION,
  /** At each write of a pod or a ReplicaSet: no neighbour has become its controller. */
  NOT_ADOPTED,
  /** At the return of a pod that was lost in a gap: it has no template that was left behind. */
  NEVER_BACK,
  /** At each write while a resource says Ready: its pods are there. */
  TRUE_READY,
  /** At the end: Ready, or Stalled for a cause that is there. */
  ENDING,
  /** At each step of a story: it has arrived, and cost no claim and just the pods that it may. */
  STORY,

  /** At each write of a tenant: the judges of the model find nothing wrong. */
  MODELS_JUDGES,
  /** With no operator running: a lost pod that no finalizer holds returns. */
  RETURNS_ALONE,
  /** The watcher has seen every write. */
  SIGHT
}
