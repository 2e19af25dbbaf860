package dev.refloat.soak;

/** What goes wrong around the operator. */
enum Fault {
  LEADER_KILLED(Target.OPERATOR),
  LEADER_FROZEN(Target.OPERATOR),
  WATCHES_STALLED(Target.OPERATOR),
  OPERATOR_DOWN(Target.OPERATOR),
  NODE_LOST(Target.NODE),
  NODE_DRAINED(Target.DRAIN),
  API_SERVER_RESTARTED(Target.CONTROL_PLANE),
  CONTROLLER_MANAGER_RESTARTED(Target.CONTROL_PLANE),
  COLLECTOR_LAGGED(Target.COLLECTOR),
  REPLIES_409(Target.CONNECTION),
  REPLIES_429(Target.CONNECTION),
  REPLIES_500(Target.CONNECTION),
  REPLIES_LOST(Target.CONNECTION),
  WATCHES_DROPPED(Target.CONNECTION);

  /** Faults of one target come one after the other, and overlap with those of the others. */
  enum Target {
    OPERATOR,
    CONTROL_PLANE,
    COLLECTOR,
    NODE,
    DRAIN,
    CONNECTION
  }

  private final Target target;

  Fault(Target target) {
    this.target = target;
  }

  Target target() {
    return target;
  }
}
