package dev.refloat.cli;

import dev.refloat.kube.Api;
import io.fabric8.kubernetes.client.KubernetesClient;

/** An open connection, and the namespace that the command is about. */
record Connection(KubernetesClient client, Api api, String namespace) implements AutoCloseable {
  @Override
  public void close() {
    client.close();
  }
}
