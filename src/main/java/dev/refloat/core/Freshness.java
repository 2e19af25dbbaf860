package dev.refloat.core;

/** How closely a pass looks at what a child owns. The cheapest for the server comes first. */
public enum Freshness {
  /** A {@link #CACHED} that does not ask Events why a pod is missing or not Ready. */
  CACHED_NO_EVENTS,
  /**
   * Lists from the server's cache, which may be behind, and without a live StatefulSet's revisions.
   */
  CACHED,
  /**
   * A {@link #CACHED} of a StatefulSet whose wanted pods are read afresh, each by its name; so are
   * the claims and nodes of those that may have to go, and the other pods of their budgets.
   */
  BY_NAME,
  /** Everything is read afresh. Such a list may have the server decode the whole namespace. */
  FRESH;

  public boolean atLeast(Freshness other) {
    return compareTo(other) >= 0;
  }
}
