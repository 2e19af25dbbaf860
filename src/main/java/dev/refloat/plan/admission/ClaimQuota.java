package dev.refloat.plan.admission;

import dev.refloat.observe.snapshot.Quota;
import dev.refloat.render.ClaimSpec;
import dev.refloat.render.ClaimUpgrade;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds up what a change asks of storage quotas. A dry run sees only one claim at a time. */
public final class ClaimQuota {

  private final Map<String, BigDecimal> demand = new HashMap<>();

  public void addClaim(ClaimSpec spec) {
    add("persistentvolumeclaims", spec, BigDecimal.ONE);
    demand.merge("count/persistentvolumeclaims", BigDecimal.ONE, BigDecimal::add);
    add("requests.storage", spec, spec.bytes());
  }

  public void addGrowth(ClaimSpec spec, ClaimUpgrade upgrade) {
    add(
        "requests.storage",
        spec,
        upgrade.asSpec().bytes().subtract(spec.bytes()).max(BigDecimal.ZERO));
  }

  /** Names a quota that cannot take it all. */
  public Optional<String> shortfall(List<Quota> quotas) {
    return quotas.stream()
        .flatMap(
            quota ->
                quota.hard().entrySet().stream()
                    .filter(
                        hard ->
                            demand(hard.getKey()).signum() > 0
                                && quota
                                        .used(hard.getKey())
                                        .add(demand(hard.getKey()))
                                        .compareTo(hard.getValue())
                                    > 0)
                    .map(
                        hard ->
                            "more "
                                + hard.getKey()
                                + " for all its claims than quota "
                                + quota.name()
                                + " has left"))
        .findFirst();
  }

  private BigDecimal demand(String resource) {
    return demand.getOrDefault(resource, BigDecimal.ZERO);
  }

  private void add(String resource, ClaimSpec spec, BigDecimal amount) {
    demand.merge(resource, amount, BigDecimal::add);
    demand.merge(
        spec.storageClassName() + ".storageclass.storage.k8s.io/" + resource,
        amount,
        BigDecimal::add);
  }
}
