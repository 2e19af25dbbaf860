package dev.refloat.api;

import static dev.refloat.api.ReleaseRecorder.MID_RECREATE;
import static dev.refloat.api.ReleaseRecorder.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.StoredObjects;
import dev.refloat.fixture.Http;
import dev.refloat.fixture.SharedCluster;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The built jar takes over what the last release left in a cluster. */
@ResourceLock(SharedCluster.SPARE)
class UpgradeIT {
  private static final String[] RESOURCES = {"ManagedStatefulSet", "ManagedDeployment"};
  private static final String[] LASTING = {"Pod", "PersistentVolumeClaim", "ReplicaSet"};
  private static final String RECORD = MID_RECREATE + ".msts.refloat";

  @Test
  void anUpgradeRestartsNothingRewritesNoChildAndFinishesTheRecreate() throws Exception {
    assumeFalse(
        Binaries.KUBERNETES.startsWith("1.29."), "the objects are recorded on the default version");
    StoredObjects before = StoredObjects.read(ReleaseRecorder.FILE);
    assertThat(names(before, "ControllerRevision")).contains(RECORD);
    assertThat(names(before, "StatefulSet")).doesNotContain(MID_RECREATE);

    LocalCluster local = SharedCluster.spare();
    before.loadInto(local, NAMESPACE);

    runUntilAllAreReady(local, names(before, RESOURCES));

    StoredObjects after = StoredObjects.in(local.cluster(), NAMESPACE);
    assertThat(identities(after)).isEqualTo(identities(before));
    assertThat(local.audit().writesIn(NAMESPACE))
        .filteredOn(write -> !write.matches(".*/(events|managed[a-z]+/[a-z]+/status)\\b.*"))
        .filteredOn(write -> !write.matches(".*/(pods|controllerrevisions)/" + MID_RECREATE + ".*"))
        .as("writes but for reports, and for the second owner")
        .singleElement()
        .asString()
        .startsWith("create /apis/apps/v1/namespaces/" + NAMESPACE + "/statefulsets?");
    assertRecreated(before, after);
  }

  /** By its metrics, since the stored status of most says Ready before the operator has looked. */
  private static void runUntilAllAreReady(LocalCluster local, List<String> names)
      throws IOException {
    int port = LocalCluster.freePorts(1).get(0);
    try (Daemon operator =
        local.background(
            "refloat",
            local.cluster().refloat("run", "--http-host=127.0.0.1", "--http-port=" + port))) {
      for (String name : names) {
        String ready =
            "name=\"%s\",namespace=\"%s\",state=\"Ready\"} 1.0".formatted(name, NAMESPACE);
        Await.until(
            () -> name + " to be Ready:\n" + operator.log(),
            () -> Http.get(port, "/metrics").contains(ready));
      }
    }
  }

  private static void assertRecreated(StoredObjects before, StoredObjects after) {
    JsonNode set =
        after.ofKind("StatefulSet").stream()
            .filter(it -> Meta.of(it).name().equals(MID_RECREATE))
            .findFirst()
            .orElseThrow();
    assertThat(set.at("/spec/podManagementPolicy").asText()).isEqualTo("Parallel");
    assertThat(set.at("/spec/volumeClaimTemplates/0/spec/resources/requests/storage").asText())
        .isEqualTo("2Gi");
    assertThat(set.at("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted").asText())
        .isEqualTo("Delete");
    assertThat(names(after, "ControllerRevision"))
        .isEqualTo(
            names(before, "ControllerRevision").stream().filter(it -> !it.equals(RECORD)).toList());
    assertThat(after.ofKind("Pod", "ControllerRevision"))
        .map(Meta::of)
        .filteredOn(meta -> meta.name().startsWith(MID_RECREATE))
        .hasSize(3)
        .allSatisfy(
            meta ->
                assertThat(meta.owners())
                    .extracting(Meta.Owner::uid)
                    .containsExactly(Meta.of(set).uid()));
  }

  private static List<String> names(StoredObjects stored, String... kinds) {
    return stored.ofKind(kinds).stream().map(object -> Meta.of(object).name()).toList();
  }

  private static List<String> identities(StoredObjects stored) {
    return stored.ofKind(LASTING).stream()
        .map(Meta::of)
        .map(meta -> meta.name() + " " + meta.uid() + (meta.deleting() ? " DELETING" : ""))
        .toList();
  }
}
