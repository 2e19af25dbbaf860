package dev.refloat.feature.recreate;

import dev.refloat.api.Notice;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.status.RecreateProgress;
import dev.refloat.workload.RecreateRecord;

/** The outcomes of a recreate that is under way. */
final class RecreateOutcomes {
  private RecreateOutcomes() {}

  static Outcome take(
      RolloutContext context, RecreateRecord record, Action.Write write, Notice... events) {
    return new Act(write, RecreateProgress.status(context, record.plan()), events);
  }

  static Outcome pause(RolloutContext context, RecreateRecord record) {
    return RecreateProgress.pause(context, record).outcome();
  }

  static Outcome awaiting(RolloutContext context, RecreateRecord record, String what) {
    return RecreateProgress.awaiting(context, record, what).outcome();
  }
}
