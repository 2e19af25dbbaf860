package dev.refloat.operator;

import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Operator;
import dev.refloat.fixture.Row;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two installations that share a namespace by a label. */
class ShardIT extends ClusterTest {
  private Operator shard(String selector) {
    Operator shard = closing(new Operator(stage, Optional.of(selector)));
    shard.start();
    return shard;
  }

  private static Spec in(String shard, Spec spec) {
    return spec.metadata("labels: {refloat.dev/shard: %s}".formatted(shard));
  }

  @Test
  void eachShardLooksAfterItsOwnResourcesAndNoOthers() {
    operator.close();
    Operator a = shard("refloat.dev/shard=a");
    Operator rest = shard("!refloat.dev/shard");
    App nobodys = stage.apply(in("b", deployment("nobodys")));
    App ours = stage.running(in("a", deployment("ours").replicas(1)));
    stage.running(deployment("other").replicas(1));

    assertThat(a.metrics()).contains("name=\"ours\"").doesNotContain("name=\"other\"");
    assertThat(rest.metrics()).contains("name=\"other\"").doesNotContain("name=\"ours\"");
    assertThat(nobodys.findChild()).isEmpty();

    ours.edit(spec -> in("null", spec).image(NEXT)).awaitReady();
    assertThat(a.writes()).containsExactly("POST deployments");
    ours.await("to leave the metrics", () -> !a.metrics().contains("name=\"ours\""));
  }

  @ParameterizedTest
  @EnumSource(names = {"ALL_AT_ONCE", "DEPLOYMENT_SELECTOR_EXTENDED"})
  void aResourceThatChangesShardAfterEachWriteOfARecreateLosesNothing(Row row) {
    operator.close();
    List<Operator> shards = List.of(shard("refloat.dev/shard=0"), shard("refloat.dev/shard=1"));
    App app = stage.apply(row.start("app").replicas(2));
    AtomicInteger moves = new AtomicInteger();
    // The label is someone else's, so that the row's own apply leaves it.
    Runnable move =
        () ->
            stage.patch(
                ApiType.resource(app.spec().kind()),
                "app",
                "metadata: {labels: {refloat.dev/shard: '%d'}}"
                    .formatted(moves.incrementAndGet() % 2));
    move.run();
    app.awaitReady().startAfresh();
    shards.forEach(shard -> shard.afterEachWrite(move));

    row.play(app, app::awaitReady);

    assertThat(moves).hasValueGreaterThan(6);
    assertThat(shards).allSatisfy(shard -> assertThat(shard.writes()).hasSizeGreaterThan(2));
  }

  @Test
  void aDeleteThatTheOldShardHadDecidedOnFailsOnceTheNewOneHasCalledTheRecreateOff() {
    operator.close();
    Operator old = shard("refloat.dev/shard=a");
    shard("refloat.dev/shard=b");
    App db = stage.running(in("a", statefulSet("db").replicas(1)));
    String child = db.childUid();
    AtomicBoolean overtaken = new AtomicBoolean();
    old.beforeEachRequest(
        request -> {
          if (request.method().equals("DELETE") && !request.query().containsKey("dryRun")) {
            db.edit(spec -> in("b", spec).policy("null")).awaitEvent("RecreateCancelled");
            overtaken.set(true);
          }
        });

    db.edit(spec -> spec.policy("Parallel")).await("to change shard", overtaken::get);

    old.awaitLastPass(db);
    db.awaitControllers();
    assertThat(db.awaitReady().childUid()).isEqualTo(child);
    assertNoLeftovers(db);
  }
}
