package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.Request;
import dev.refloat.workload.Claim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Plays the provisioner: binds every claim and grows it. The class standard can grow; fixed cannot;
 * stalled takes a larger size and never reports it; offline then waits for a restart.
 */
public final class StandInStorage implements AutoCloseable {
  /** A claim with this annotation is not bound. */
  public static final String UNBOUND = "stand-in/unbound";

  private static final String CLASS =
      """
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: %1$s, annotations: {storageclass.kubernetes.io/is-default-class: "%3$s"}}
      provisioner: stand-in
      allowVolumeExpansion: %2$s
      """;

  private final Api api;
  private final AutoCloseable claims;

  private final Optional<StandInDisks> disks;

  /** With disks, Kubernetes does the binding. */
  StandInStorage(Cluster cluster, Optional<StandInDisks> disks) {
    this.disks = disks;
    this.api = cluster.api();
    for (String name : List.of("standard", "fixed", "stalled", "offline")) {
      cluster.apply(CLASS.formatted(name, !name.equals("fixed"), name.equals("standard")));
    }
    this.claims = new StandIn<>(cluster.informer(PersistentVolumeClaim.class), this::tend);
  }

  private Optional<Duration> tend(JsonNode claim) {
    JsonNode size = claim.at("/spec/resources/requests/storage");
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("resourceVersion", claim.at("/metadata/resourceVersion").asText());
    String storageClass = claim.at("/spec/storageClassName").asText();
    boolean slow =
        claim.path("status").has("capacity") && Set.of("stalled", "offline").contains(storageClass);
    if (Meta.of(claim).flagged(UNBOUND)) {
      return Optional.empty();
    }
    if (disks.isPresent()) {
      if (!claim.at("/status/phase").asText().equals("Bound")) {
        if (!claim.path("spec").has("volumeName")) {
          disks.get().provision(claim);
        }
        return Optional.empty();
      }
      if (!Claim.of(claim).growing()) {
        return Optional.empty();
      }
      disks.get().grow(claim);
    }
    if (!claim.path("spec").has("volumeName")) {
      patch.putObject("spec").put("volumeName", "pvc-" + claim.at("/metadata/uid").asText());
      api.send(Request.mergePatch(Cluster.path(claim), patch));
    } else if (!size.equals(claim.at("/status/capacity/storage"))) {
      ObjectNode status = patch.putObject("status").put("phase", "Bound");
      if (!slow) {
        status.putObject("capacity").set("storage", size);
      } else if (storageClass.equals("offline")) {
        status
            .putArray("conditions")
            .addObject()
            .put("type", "FileSystemResizePending")
            .put("status", "True");
      }
      api.send(Request.mergePatch(Cluster.path(claim) + "/status", patch));
    }
    return Optional.empty();
  }

  @Override
  public void close() throws Exception {
    claims.close();
  }
}
