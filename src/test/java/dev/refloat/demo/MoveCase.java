package dev.refloat.demo;

import dev.refloat.cluster.StandInDisks;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import java.util.List;
import java.util.function.Consumer;

/** A change of storage class, played where the volumes are simulated too. */
record MoveCase(Stage stage, StandInDisks disks, boolean managed, Consumer<String> progress) {
  static final String TITLE = "Another storage class";

  Finding play() {
    Spec spec =
        Spec.statefulSet(managed ? "class" : "class-native")
            .claim("spec: {storageClassName: standard}");
    App app = stage.running(managed ? spec.spec("storage: {migration: Copy}") : spec.asNative());
    progress.accept("changing the class of the PVC template");
    try {
      app.edit(old -> old.claim("spec: {storageClassName: fixed}")).awaitReady();
    } catch (ApiException refused) {
      return new Finding(false, "the server refuses the edit, with " + refused.code());
    }
    long moved =
        app.all(ApiType.CLAIM).stream()
            .map(Claim::of)
            .filter(claim -> claim.storageClass().equals("fixed"))
            .count();
    int retired = app.status().storage().retired().size();
    // The disks are shared with the scale-down, which is meant to delete the claims of its members.
    List<String> losses =
        disks.losses().stream().filter(loss -> !loss.contains("/data-members-")).toList();
    return new Finding(
        moved == 3 && retired == 3 && losses.isEmpty() && app.fewestReady() == 2,
        "%d of 3 claims moved, %s; %d pods stayed Ready; %d old volumes kept"
            .formatted(
                moved, losses.isEmpty() ? "with their data" : losses, app.fewestReady(), retired));
  }
}
