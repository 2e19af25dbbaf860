package dev.refloat.core.read;

import dev.refloat.core.FeatureFacts;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One read of a workload while it is under way: what a feature starts from, and where it puts its
 * facts.
 */
public final class Reading {
  private final Api api;
  private final Snapshot owners;
  private final List<Pod> pods;
  private final List<Claim> claims;
  private final Symptoms symptoms;
  private final TopologyObjects topology;
  private final Map<Class<?>, Object> facts = new HashMap<>();
  private boolean needsFreshRead;
  private boolean needsStorageSupply;

  Reading(
      Api api,
      Snapshot owners,
      List<Pod> pods,
      List<Claim> claims,
      Symptoms symptoms,
      TopologyObjects topology) {
    this.api = api;
    this.owners = owners;
    this.pods = pods;
    this.claims = claims;
    this.symptoms = symptoms;
    this.topology = topology;
  }

  public Api api() {
    return api;
  }

  /** The resource, the record of a recreate and the child, with nothing that they own. */
  public Snapshot owners() {
    return owners;
  }

  public List<Pod> pods() {
    return pods;
  }

  public List<Claim> claims() {
    return claims;
  }

  public Symptoms symptoms() {
    return symptoms;
  }

  /** The nodes and volumes that a feature reads through this end up in the snapshot's topology. */
  public TopologyObjects topology() {
    return topology;
  }

  public void put(Object fact) {
    facts.put(fact.getClass(), fact);
  }

  /** If this read was from a cache, the pass reads again. */
  public void requireFreshRead() {
    needsFreshRead = true;
  }

  /** Has the StorageClasses and free volumes read, although no claim template changes. */
  public void requireStorageSupply() {
    needsStorageSupply = true;
  }

  boolean needsStorageSupply() {
    return needsStorageSupply;
  }

  FeatureFacts facts() {
    return new FeatureFacts(Map.copyOf(facts), needsFreshRead);
  }
}
