package dev.refloat.soak;

/** What a {@link Tenant} does next. The weight is how often, of the sum of all. */
enum UserAction {
  RELEASE(8),
  BAD_RELEASE(2),
  SCALE(5),
  RESIZE(3),
  CONFIG(2),
  MOVE_DATA(3),
  RECREATE(2),
  UNDO(2),
  PAUSE(2),
  FREEZE(1),
  ABORT(2),
  RESTORE(2),
  RESEED(1),
  LOSE_POD(5),
  ELECT(1),
  SICKEN(1),
  BREAK_HOOK(1);

  final int weight;

  UserAction(int weight) {
    this.weight = weight;
  }
}
