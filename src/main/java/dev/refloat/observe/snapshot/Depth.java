package dev.refloat.observe.snapshot;

/** How closely a pass looks at what a child owns. The cheapest for the server comes first. */
public enum Depth {
  /** A {@link #GLANCE} that does not ask Events why a pod is missing or not Ready. */
  SKIM,
  /**
   * Lists from the server's cache, which may be behind, and without a live StatefulSet's revisions.
   */
  GLANCE,
  /** A {@link #SKIM} of a StatefulSet whose wanted pods are read afresh, each by its name. */
  ROLL_CALL,
  /** All as it is now. Such a list may have the server decode the whole namespace. */
  AFRESH
}
