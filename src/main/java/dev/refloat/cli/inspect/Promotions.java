package dev.refloat.cli.inspect;

import dev.refloat.api.Keys;
import dev.refloat.api.Workload;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.Observer;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.kube.Api;
import dev.refloat.operator.Features;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Promotion;
import java.time.Instant;

/** Reads what a promotion must note. */
public final class Promotions {
  private Promotions() {}

  public static Promotion of(Api api, Workload workload, StatefulSet set) {
    Ordinals ordinals =
        Ordinals.of(
            RolloutContext.of(
                Features.ALL,
                Observer.forReport(api, Features.ALL).supposing(workload),
                Instant.now()),
            set);
    return new Promotion(
        set.updateRevision(),
        ordinals.down().stream().map(ordinals::name).toList(),
        workload.meta().flagged(Keys.PAUSED),
        workload.replicas().orElse(-1));
  }
}
