package dev.refloat.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults that random stories have found where features meet, each told in a few steps. */
class FoundByStoriesTest {
  @Test
  void aRecreateThatWaitsForAPodOnAStoppedNodeStallsAtTheDeadline() {
    World db = World.onThreeNodes(1, spec -> spec);
    String node = db.nodeOf("db-2");
    db.stopNode(node).lose("db-2").edit(spec -> spec.policy("Parallel")).seconds(5);

    db.elapse(Duration.ofSeconds(601)).seconds(2);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("recreate", "db-2", node);
    assertThat(db.startNode(node).settle()).as(db::message).isTrue();
  }

  @Test
  void aReseedDoesNotKeepAReleaseFromReplacingTheCanaryThatItWaitsFor() {
    World db =
        World.storing(
            1,
            spec ->
                spec.policy("Parallel")
                    .rollout(
                        "{steps: [{replicas: 1}], checks: [{name: well, httpGet: {port: 80}}]}"));
    assertThat(db.setImage(Spec.SICK).seconds(5).reason()).isEqualTo("CheckFailing");
    db.user.reseed("db-0");
    db.seconds(5);

    assertThat(db.setImage(Spec.NEXT).settle()).as(db::message).isTrue();

    assertThat(db.volumes.judge.drops).containsExactly("reseed db-0");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aScaleDownThatWaitsForAPodOnAStoppedNodeStallsAtTheDeadline(int replicas) {
    World db = World.onThreeNodes(1, spec -> spec);
    String node = db.nodeOf("db-2");
    db.stopNode(node).edit(spec -> spec.replicas(replicas)).seconds(5);

    db.elapse(Duration.ofSeconds(601)).seconds(2);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("scale-down", "db-2", node);
    assertThat(db.startNode(node).settle()).as(db::message).isTrue();
  }
}
