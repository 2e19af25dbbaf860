package dev.refloat.feature.groups;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Operator;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupsIT extends ClusterTest {
  private static Spec member(String name) {
    return statefulSet(name).replicas(1).rollout("group: zones");
  }

  @Test
  void setsThatAreReleasedAtOnceHaveOnePodDownAtATime() {
    List<App> sets = Stream.of("a", "b", "c").map(name -> stage.apply(member(name))).toList();
    sets.forEach(App::awaitReady);
    List<Long> readyAtEvictions = new CopyOnWriteArrayList<>();
    operator.afterEachWrite(
        () -> {
          if (operator.writes().contains("POST pods")) {
            readyAtEvictions.add(readyPods());
          }
        });
    // The end of a freeze wakes all three in the same instant.
    stage
        .kubectl("annotate", "namespace", stage.namespace(), "refloat.dev/paused=true")
        .run()
        .orThrow();
    sets.forEach(set -> set.setImage(NEXT).awaitReason(Reason.Paused));

    stage
        .kubectl("annotate", "namespace", stage.namespace(), "refloat.dev/paused-")
        .run()
        .orThrow();

    assertThat(sets).allSatisfy(set -> assertThat(set.awaitReady().images()).containsExactly(NEXT));
    assertThat(readyAtEvictions).isNotEmpty().allMatch(ready -> ready >= 2);
    assertAtRest();
  }

  @Test
  void statusAndPlanNameTheSetThatIsWaitedFor() {
    App a = stage.running(member("a"));
    App b = stage.running(member("b"));
    actAs("a-0", CRASHING);
    a.awaitBroken("a-0");

    String plan =
        Cli.reading(b.spec().image(NEXT).object().toString(), stage, "plan", "-f", "-").out();

    assertThat(plan)
        .contains("GroupHasRoom", "Pod a-0 of StatefulSet a", "other sets of group zones");
    assertThat(b.setImage(NEXT).awaitReason(Reason.AwaitingGroup))
        .contains("Pod a-0 of StatefulSet a");
    actAs("a-0", GOOD);
    assertThat(b.awaitReady().images()).containsExactly(NEXT);
  }

  @Test
  void aGroupIsStalledWhileAnotherShardHasOneOfItsSets() {
    operator.close();
    closing(new Operator(stage, Optional.of("!shard"))).start();
    App a = stage.running(member("a"));

    App b = stage.apply(member("b").metadata("labels: {shard: other}"));

    assertThat(a.awaitReason(Reason.GroupSpansShards)).contains("StatefulSet b of group zones");
    b.edit(spec -> spec.rollout("group: null"));
    a.awaitReady();
  }

  @Test
  void theServerRefusesAGroupOnADeploymentAndABadName() {
    assertThatThrownBy(() -> stage.apply(deployment("web").rollout("group: zones")))
        .hasMessageContaining("takes its pods itself");
    assertThatThrownBy(() -> stage.apply(member("a").rollout("group: 'Zone A'")))
        .hasMessageContaining("spec.rollout.group");
  }

  private long readyPods() {
    return stage.list(ApiType.POD, "").stream()
        .map(Pod::of)
        .filter(pod -> pod.ready() && !pod.meta().deleting())
        .count();
  }
}
