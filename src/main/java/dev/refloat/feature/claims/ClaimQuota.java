package dev.refloat.feature.claims;

import dev.refloat.workload.Claim;
import dev.refloat.workload.Quota;
import dev.refloat.workload.render.ClaimSpec;
import dev.refloat.workload.render.ClaimUpgrade;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Adds up what a change asks of storage quotas. A dry run sees only one claim at a time. */
public final class ClaimQuota {
  private record Demand(String resource, BigDecimal amount, String attributesClass) {}

  private final List<Demand> demands = new ArrayList<>();

  public void addClaims(ClaimSpec spec, String storageClass, long count) {
    BigDecimal claims = BigDecimal.valueOf(count);
    demands.add(new Demand("count/persistentvolumeclaims", claims, spec.attributesClass()));
    add("persistentvolumeclaims", storageClass, claims, spec.attributesClass());
    add("requests.storage", storageClass, spec.bytes().multiply(claims), spec.attributesClass());
  }

  public void addGrowth(Claim claim, ClaimUpgrade upgrade) {
    ClaimSpec spec = claim.spec();
    add(
        "requests.storage",
        claim.storageClass(),
        upgrade.asSpec().bytes().subtract(spec.bytes()).max(BigDecimal.ZERO),
        spec.attributesClass());
  }

  /** Names a quota that cannot take it all. */
  public Optional<String> shortfall(List<Quota> quotas) {
    return quotas.stream()
        .flatMap(
            quota ->
                quota.hard().entrySet().stream()
                    .filter(hard -> exceeds(quota, hard.getKey(), hard.getValue()))
                    .map(
                        hard ->
                            "more "
                                + hard.getKey()
                                + " for all its PVCs than quota "
                                + quota.name()
                                + " has left"))
        .findFirst();
  }

  private boolean exceeds(Quota quota, String resource, BigDecimal hard) {
    BigDecimal demand =
        demands.stream()
            .filter(
                part ->
                    part.resource().equals(resource) && quota.countsClaim(part.attributesClass()))
            .map(Demand::amount)
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    return demand.signum() > 0 && quota.used(resource).add(demand).compareTo(hard) > 0;
  }

  private void add(
      String resource, String storageClass, BigDecimal amount, String attributesClass) {
    demands.add(new Demand(resource, amount, attributesClass));
    demands.add(
        new Demand(
            storageClass + ".storageclass.storage.k8s.io/" + resource, amount, attributesClass));
  }
}
