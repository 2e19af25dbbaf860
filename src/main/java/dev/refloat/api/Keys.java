package dev.refloat.api;

/** The labels and annotations that Refloat reads or writes. */
public final class Keys {
  public static final String PREFIX = Kind.GROUP + "/";

  public static final String FIELD_MANAGER = "refloat";

  /** Annotation on a resource or its child: the emergency brake. */
  public static final String SUSPEND = PREFIX + "suspend";

  /** Annotation on a resource: no pod goes for a change. */
  public static final String PAUSED = PREFIX + "paused";

  /**
   * Annotation on a child whose strategy is Refloat's for now, so that its controller replaces no
   * pod.
   */
  public static final String GATE = PREFIX + "gate";

  /** Annotation on a child: the rollout that is to go on past the rules that can be lifted. */
  public static final String PROMOTED = PREFIX + "promoted";

  /** Annotation on a resource: the step that may be passed. */
  public static final String APPROVED = PREFIX + "approved";

  /** Annotation on a resource: the revision whose rollout is to be aborted. */
  public static final String ABORTED = PREFIX + "aborted";

  /** Annotation on a resource: a digest of the template that the command undo has written. */
  public static final String UNDONE_TO = PREFIX + "undone-to";

  /** Label on trial, check and canary pods: the workload that they serve. */
  public static final String HELPER_OF = PREFIX + "helper-of";

  /** Label on such a pod: trial, check, leader, handover, leave, join or canary. */
  public static final String TASK = PREFIX + "task";

  /** Label on such a pod: which try of its task it is. */
  public static final String ATTEMPT = PREFIX + "attempt";

  /** Label on such a pod: the UID of the pod that it asks about. */
  public static final String TARGET = PREFIX + "target";

  /** Finalizer, label and annotation on a pod that must return on the new template. */
  public static final String CANARY = PREFIX + "canary";

  /** Annotation on a pod: the resize in place that is under way. */
  public static final String RESIZING = PREFIX + "resizing";

  /** Annotation on a pod: when it was last resized in place. */
  public static final String RESIZED = PREFIX + "resized";

  /** Annotation on a child: the member that is leaving or joining. */
  public static final String MEMBER = PREFIX + "member";

  /** Annotation on a pod: somebody has asked to evict it. The webhook writes it. */
  public static final String DRAIN_REQUEST = PREFIX + "drain-request";

  /** Annotation on such a pod: whether it may go. Only the leader writes it. */
  public static final String DRAIN_ANSWER = PREFIX + "drain-answer";

  /** Label on a claim that keeps an old volume: the workload that had it. */
  public static final String RETIRED_FROM = PREFIX + "retired-from";

  /** Annotation on a child: the PVCs that the command reseed has asked to replace by empty ones. */
  public static final String RESEED = PREFIX + "reseed";

  /**
   * Annotation on a child: the PVCs that are to be restored. On a resource, the id of the restore
   * that came with an undo. Finalizer and label on a pod that must not return before its restore.
   */
  public static final String RESTORE = PREFIX + "restore";

  /** Annotation or label on a native object: a resource of its name may take it over. */
  public static final String ADOPT = PREFIX + "adopt";

  /** Annotation on a child: the changes that its pods are being replaced for. */
  public static final String REPLACING = PREFIX + "replacing";

  /** Annotation on a child: the claim templates whose claims are to be as large as they say. */
  public static final String GROWN = PREFIX + "grown";

  /** Annotation on a child: the template to return to, and whether that has happened. */
  public static final String FALLBACK = PREFIX + "fallback";

  /** Label on a native StatefulSet or its namespace: "true" asks for recovery, "false" opts out. */
  public static final String RECOVER = PREFIX + "recover";

  /** Label on every child. */
  public static final String MANAGED = PREFIX + "managed";

  /** Annotation on a child: whose it is, which under Orphan no owner reference says. */
  public static final String RESOURCE_UID = PREFIX + "resource-uid";

  /** Annotation on a child: what Refloat last asked for. */
  public static final String APPLIED = PREFIX + "applied";

  /** Annotation on a child that existed before its resource. */
  public static final String ADOPTED = PREFIX + "adopted";

  /** Annotation on a child that was made again only to hand its controller the old revision. */
  public static final String INTERIM = PREFIX + "interim";

  /** Annotation on a child that was put back because its replacement was refused. */
  public static final String REFUSED = PREFIX + "refused";

  /** Annotation on a child, changed to wake its controller or to outdate a delete. */
  public static final String NUDGED = PREFIX + "nudged";

  /** Label on a recreate's record; its value is the child's kind. */
  public static final String RECORD = PREFIX + "record";

  /** Finalizer on a pod whose PVCs are being replaced, and on the record of that. */
  public static final String MIGRATION = PREFIX + "migration";

  /** Finalizer on a pod whose PVCs are to be snapshotted before it returns. */
  public static final String SNAPSHOT = PREFIX + "snapshot";

  /** Annotation on a record: since when the child has been known to retain its claims. */
  public static final String RETAINED_AT = PREFIX + "retained-at";

  /** Annotation on a claim: the labels and annotations that came from its template. */
  public static final String CLAIM_KEYS = PREFIX + "template-keys";

  /** Annotation on an ownerless child: NAMESPACE/NAME of the Helm release that has its resource. */
  public static final String CAME_WITH_RELEASE = PREFIX + "helm-release";

  public static final String HELM_RELEASE = "meta.helm.sh/release-name";
  public static final String HELM_NAMESPACE = "meta.helm.sh/release-namespace";
  public static final String ARGO_TRACKING_ID = "argocd.argoproj.io/tracking-id";
  public static final String INSTANCE = "app.kubernetes.io/instance";
  public static final String ARGO_INSTANCE = "argocd.argoproj.io/instance";
  public static final String ARGO_SYNC_OPTIONS = "argocd.argoproj.io/sync-options";
  public static final String ARGO_COMPARE_OPTIONS = "argocd.argoproj.io/compare-options";

  private Keys() {}
}
