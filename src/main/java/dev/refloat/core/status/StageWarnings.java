package dev.refloat.core.status;

import dev.refloat.api.Warning;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.workload.Child;
import java.util.stream.Stream;

/** Passes the warnings of all stages on to status. */
public final class StageWarnings implements Reports {
  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    return CurrentStages.of(context, child).stream()
        .flatMap(progress -> progress.all(StageProgress::warnings));
  }
}
