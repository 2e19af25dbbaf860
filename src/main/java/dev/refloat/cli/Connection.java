package dev.refloat.cli;

import dev.refloat.kube.Api;
import dev.refloat.kube.HttpApi;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Set;

/** An open connection, and the namespace that the command is about. */
record Connection(KubernetesClient client, Api api, String namespace) implements AutoCloseable {
  /** For long lists, whose objects then lack the fields of these names. */
  Api skimming(Set<String> skipped) {
    HttpApi http = new HttpApi(client);
    return new PatientApi(request -> http.skim(request, skipped));
  }

  @Override
  public void close() {
    client.close();
  }
}
