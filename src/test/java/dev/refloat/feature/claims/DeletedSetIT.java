package dev.refloat.feature.claims;

import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.kube.ApiType;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A held edit of the claim templates stays held when the StatefulSet is deleted. */
class DeletedSetIT extends ClusterTest {
  @Test
  void aRenameWithNoConsentGivesThePodsNoEmptyVolumes() {
    App db = stage.running(statefulSet("db").replicas(2));
    List<String> before = db.identities(ApiType.POD, ApiType.CLAIM);
    db.edit(spec -> spec.plusClaim("store").minusClaim("data"))
        .awaitReason(Reason.ClaimRemovalNotAllowed);

    stage.kubectl("delete", "statefulset", "db", "--cascade=orphan").run().orThrow();

    assertThat(db.awaitMessage("was deleted").reason()).isEqualTo("ClaimRemovalNotAllowed");
    assertThat(db.findChild()).isEmpty();
    db.edit(spec -> spec.plusClaim("data").minusClaim("store")).awaitReady();
    assertThat(db.identities(ApiType.POD, ApiType.CLAIM)).isEqualTo(before);
  }
}
