package dev.refloat.inspect;

import dev.refloat.api.Keys;
import dev.refloat.api.Workload;
import dev.refloat.kube.Api;
import dev.refloat.observe.Observer;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.render.Promotion;
import java.time.Instant;

/** Reads what a promotion must note. */
public final class Promotions {
  private Promotions() {}

  public static Promotion of(Api api, Workload workload, Child set) {
    Ordinals ordinals =
        Ordinals.of(PlanInput.of(Observer.forReport(api).supposing(workload), Instant.now()), set);
    return new Promotion(
        set.updateRevision(),
        ordinals.down().stream().map(ordinals::name).toList(),
        workload.meta().flagged(Keys.PAUSED));
  }
}
