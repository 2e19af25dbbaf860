package dev.refloat.feature.migration;

import dev.refloat.api.Keys;

/** The labels, annotations and the finalizer of a move. */
final class MoveKeys {
  /**
   * Finalizer on a pod that must not return before its data is copied; annotation on the record of
   * that.
   */
  static final String MIGRATION = Keys.MIGRATION;

  /**
   * Label on copy pods, and on claims that are not complete yet: the workload that they are for.
   */
  static final String COPY_FOR = Keys.PREFIX + "copy-for";

  /** Annotation on a claim that is yet to be filled: from which. */
  static final String COPY_FROM = Keys.PREFIX + "copy-from";

  /** Annotation on such a claim: its first copy is made. */
  static final String FIRST_COPY = Keys.PREFIX + "first-copy";

  /** Annotation on a claim that has been filled: from which. */
  static final String COPIED_FROM = Keys.PREFIX + "copied-from";

  /** Annotation on its source: to which. */
  static final String COPIED_TO = Keys.PREFIX + "copied-to";

  /** Annotation on a claim that is yet to be filled: a digest of the spec that was asked for. */
  static final String COPY_SPEC = Keys.PREFIX + "copy-spec";

  /** Annotation on a filled claim: a pod has used its source since. */
  static final String SOURCE_REUSED = Keys.PREFIX + "source-reused";

  /** Annotation on the target of a copy: the node that it was made for; empty for none. */
  static final String COPY_NODE = Keys.PREFIX + "copy-node";

  /** Annotation on the target of a copy: the user who copies, once root has failed. */
  static final String COPY_AS = Keys.PREFIX + "copy-as";

  /** Annotation on a claim: it is not to be moved for the claim template with this digest. */
  static final String FOLLOWS = Keys.PREFIX + "follows-template";

  /** Annotation on a child: the edited claim templates that some claims have yet to follow. */
  static final String EDITED_CLAIMS = Keys.PREFIX + "edited-claims";

  /** Annotation on a volume that is retained for a migration: the policy to return to. */
  static final String RECLAIM_POLICY = Keys.PREFIX + "reclaim-policy";

  /** Annotation on a claim: its last snapshot, and the first pod that had the claim after that. */
  static final String FIRST_POD = Keys.PREFIX + "first-pod";

  private MoveKeys() {}
}
