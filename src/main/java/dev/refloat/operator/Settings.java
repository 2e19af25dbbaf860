package dev.refloat.operator;

import dev.refloat.task.http.PrometheusServer;
import java.util.Optional;
import java.util.Set;

/**
 * How the operator runs.
 *
 * @param namespaces empty for all
 * @param lease present if copies elect a leader
 * @param selector present if this installation is one shard: the labels of what it looks after
 * @param prometheus the server that checks ask
 * @param copyImage of the pods that copy claims; empty if there is none
 */
public record Settings(
    Set<String> namespaces,
    int workers,
    Optional<Lease> lease,
    Optional<String> selector,
    Optional<PrometheusServer> prometheus,
    String copyImage) {
  public static final int DEFAULT_WORKERS = 8;

  public Settings(Set<String> namespaces, int workers, Optional<Lease> lease) {
    this(namespaces, workers, lease, Optional.empty(), Optional.empty(), "");
  }

  /** The Lease that copies compete for, and this copy's name in it. */
  public record Lease(String namespace, String name, String identity) {}
}
