package dev.refloat.feature.claims;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.Store;
import dev.refloat.model.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deleting the StatefulSet does not let a held edit of its claim templates through. */
class DeletedSetTest {
  private static final List<String> DATA = List.of("data-db-0", "data-db-1", "data-db-2");

  private static Spec renamed(Spec spec) {
    return spec.plusClaim("store").minusClaim("data");
  }

  private static List<String> claims(World db) {
    return db.store.all(ApiType.CLAIM).stream()
        .map(Fields::name)
        .filter(name -> name.matches(".*-db-[0-9]"))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRenameWithNoConsentStaysHeldUntilItIsReverted(boolean orphans) {
    World db = World.storing(1, spec -> spec).edit(DeletedSetTest::renamed).seconds(2);
    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");

    db.deleteSet(orphans).seconds(40);

    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");
    assertThat(db.message()).contains("was deleted", "allowClaimRemoval: [data]");
    assertThat(db.edit(spec -> spec.plusClaim("data").minusClaim("store")).settle())
        .as(db::message)
        .isTrue();
    assertThat(claims(db)).isEqualTo(DATA);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRemovalStaysHeldUntilItHasConsent(boolean orphans) {
    World db = World.storing(1, spec -> spec.plusClaim("logs"));
    db.edit(spec -> spec.minusClaim("logs")).seconds(2).deleteSet(orphans).seconds(40);
    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");

    assertThat(db.edit(spec -> spec.spec("allowClaimRemoval: [logs]")).seconds(5).inGap())
        .isFalse();
  }

  @Test
  void aRenameBackDoesNotStartThePodsOnTheDataThatWasLeftBehind() {
    World db = World.storing(1, spec -> spec.plusClaim("old"));
    assertThat(db.edit(spec -> spec.minusClaim("old").spec("allowClaimRemoval: [old]")).settle())
        .isTrue();
    db.edit(spec -> spec.plusClaim("old").minusClaim("data")).seconds(2);

    db.deleteSet(false).seconds(40);

    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");
    assertThat(db.store.pods()).isEmpty();
  }

  @Test
  void aRenameThatHoldsAnAdoptionStaysHeld() {
    World db = World.storing(1, spec -> spec).edit(DeletedSetTest::renamed);
    ObjectNode set = db.set().deepCopy();
    set.withObjectProperty("metadata").remove(List.of("ownerReferences", "annotations"));
    db.store.put(set);
    db.store.put(db.store.get(Store.RESOURCE, "db").orElseThrow().deepCopy().without("status"));

    db.seconds(2).deleteSet(false).seconds(40);

    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");
    assertThat(claims(db)).isEqualTo(DATA);
  }

  @Test
  void pvcsWithNoLabelsAreNotLeftBehind() {
    World db = World.storing(1, spec -> spec).edit(DeletedSetTest::renamed).seconds(2);
    db.store.all(ApiType.CLAIM).stream()
        .map(ObjectNode::deepCopy)
        .forEach(
            claim -> {
              claim.withObjectProperty("metadata").remove("labels");
              db.store.put(claim);
            });

    db.deleteSet(false).seconds(40);

    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");
    assertThat(claims(db)).isEqualTo(DATA);
  }

  @Test
  void pvcsThatAnEarlierEditLeftBehindDoNotKeepTheSetFromReturning() {
    World db = World.storing(1, spec -> spec.plusClaim("logs"));
    assertThat(db.edit(spec -> spec.minusClaim("logs").spec("allowClaimRemoval: [logs]")).settle())
        .isTrue();
    db.edit(spec -> spec.spec("allowClaimRemoval: null")).seconds(2);

    assertThat(db.deleteSet(false).edit(spec -> spec.plusClaim("cache")).settle())
        .as(db::message)
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTemplateWithAMissingClassStaysHeldUntilItIsReverted(boolean orphans) {
    World db = World.storing(1, spec -> spec);
    db.edit(
            spec ->
                spec.plusClaim("logs")
                    .at("/spec/volumeClaimTemplates/1", "spec: {storageClassName: nope}"))
        .seconds(2);
    assertThat(db.reason()).isEqualTo("ClaimRefused");

    db.deleteSet(orphans).seconds(40);

    assertThat(db.reason()).isEqualTo("ClaimRefused");
    assertThat(db.edit(spec -> spec.minusClaim("logs")).settle()).as(db::message).isTrue();
    assertThat(claims(db)).isEqualTo(DATA);
  }
}
