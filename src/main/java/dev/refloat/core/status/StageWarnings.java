package dev.refloat.core.status;

import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.stage.StageProgress;
import java.util.stream.Stream;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.api.Warning;

/** Passes the warnings of all stages on to status. */
public final class StageWarnings implements Reports {
  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    return CurrentStages.of(context, child).stream().flatMap(progress -> progress.all(StageProgress::warnings));
  }
}
