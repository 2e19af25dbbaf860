package dev.refloat.story;

import java.util.Optional;

/**
 * One thing that happens in a story.
 *
 * @param choice from 0 to 39. It picks the pod, the count or the image, and how many rounds follow.
 */
record Move(Action action, int choice) {
  /** A story that lacks an action's trait passes over it. */
  enum Action {
    RELEASE,
    SCALE,
    RECREATE,
    RESIZE(Trait.IN_PLACE),
    MOVE(Trait.VOLUMES),
    CONFIG(Trait.CONFIG),
    APPROVE(Trait.STEPS),
    PROMOTE,
    PAUSE,
    FREEZE,
    ABORT,
    UNDO,
    /** To any earlier image, be it one that never proved itself. */
    UNDO_TO_ANY_RELEASE,
    RETRY,
    RESTORE(Trait.RESTORES),
    RESEED(Trait.VOLUMES),
    WITHDRAW(Trait.VOLUMES),
    DELETE_SET,
    LOSE_POD,
    /** Loses a pod that another's finalizer then keeps Terminating, or lets all such pods go. */
    LINGER,
    DRAIN_POD,
    CRASH_POD,
    READY_FOR_A_MOMENT(Trait.RESTORES),
    ELECT(Trait.LEADER),
    SICKEN(Trait.CHECKS),
    BREAK_HOOK(Trait.MEMBERSHIP),
    NODE(Trait.NODES),
    NODE_REFUSES(Trait.IN_PLACE),
    COPIES(Trait.VOLUMES),
    DRIVER(Trait.SNAPSHOTS),
    OPERATOR_DOWN,
    /** The operator is away for minutes, wherever its work stands. */
    OUTAGE,
    DYING_PASSES,
    ROUNDS,
    SECONDS,
    TIME,
    DEADLINE;

    final Optional<Trait> needs;

    Action() {
      this.needs = Optional.empty();
    }

    Action(Trait needs) {
      this.needs = Optional.of(needs);
    }
  }

  static Move parse(String text) {
    String[] parts = text.split(":", 2);
    return new Move(Action.valueOf(parts[0]), Integer.parseInt(parts[1]));
  }

  @Override
  public String toString() {
    return action + ":" + choice;
  }
}
