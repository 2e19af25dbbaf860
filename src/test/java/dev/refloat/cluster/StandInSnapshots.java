package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Plays the snapshot controller, with CRDs that have no schema and one default class. A snapshot is
 * cut at once, and is ready to use a second or two later.
 */
public final class StandInSnapshots implements AutoCloseable {
  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: %2$s.snapshot.storage.k8s.io
        annotations: {api-approved.kubernetes.io: "unapproved, a stand-in"}
      spec:
        group: snapshot.storage.k8s.io
        names: {kind: %1$s, plural: %2$s}
        scope: %3$s
        versions:
          - name: v1
            served: true
            storage: true
            subresources: {status: {}}
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """;
  private static final String CLASS =
      """
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshotClass
      metadata: {name: standard, annotations: {snapshot.storage.kubernetes.io/is-default-class: "true"}}
      driver: stand-in
      deletionPolicy: Delete
      """;
  private static final Duration TIME_TO_BE_READY = Duration.ofSeconds(2);

  private final Api api;
  private final StandInDisks disks;
  private final SharedIndexInformer<GenericKubernetesResource> informer;
  private final AutoCloseable snapshots;

  public StandInSnapshots(Cluster cluster, StandInDisks disks) {
    this.api = cluster.api();
    this.disks = disks;
    cluster.apply(CRD.formatted("VolumeSnapshot", "volumesnapshots", "Namespaced"));
    cluster.apply(CRD.formatted("VolumeSnapshotClass", "volumesnapshotclasses", "Cluster"));
    Await.until("the CRDs of snapshots", () -> createsClass(cluster));
    this.informer =
        cluster
            .client()
            .genericKubernetesResources(ApiType.VOLUME_SNAPSHOT.apiVersion(), "VolumeSnapshot")
            .inAnyNamespace()
            .inform();
    this.snapshots = new StandIn<>(informer, this::tend);
  }

  private static boolean createsClass(Cluster cluster) {
    try {
      cluster.apply(CLASS);
      return true;
    } catch (ApiException notYet) {
      return false;
    }
  }

  private Optional<Duration> tend(JsonNode snapshot) {
    if (snapshot.at("/status/readyToUse").asBoolean()) {
      return Optional.empty();
    }
    Optional<Instant> cut = Meta.time(snapshot.at("/status/creationTime"));
    ObjectNode status = Json.object().put("readyToUse", cut.isPresent());
    if (cut.isEmpty()) {
      Meta meta = Meta.of(snapshot);
      Optional<JsonNode> claim =
          api.find(
              ApiType.CLAIM,
              meta.namespace(),
              snapshot.at("/spec/source/persistentVolumeClaimName").asText());
      if (claim.isEmpty()) {
        return Optional.of(TIME_TO_BE_READY);
      }
      disks.cut(meta, claim.get());
      status
          .put("creationTime", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
          .set("restoreSize", claim.get().at("/status/capacity/storage"));
    } else if (Instant.now().isBefore(cut.get().plus(TIME_TO_BE_READY))) {
      return Optional.of(Duration.ofMillis(500));
    }
    ObjectNode patch = Json.object().set("status", status);
    patch.putObject("metadata").set("resourceVersion", snapshot.at("/metadata/resourceVersion"));
    api.send(Request.mergePatch(Cluster.path(snapshot) + "/status", patch));
    return Optional.empty();
  }

  @Override
  public void close() throws Exception {
    snapshots.close();
    informer.close();
  }
}
