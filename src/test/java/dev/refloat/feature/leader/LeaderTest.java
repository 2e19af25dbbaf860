package dev.refloat.feature.leader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The order of a set that has a leader, and zones. */
class LeaderTest {
  private static final String GET = "httpGet: {port: 80, path: /leader}";
  private static final String HANDOVER = ", handover: {command: [step-down]}";

  private static World led(String leader, UnaryOperator<Spec> more) {
    return World.running(
        spec -> more.apply(spec.policy("Parallel").rollout("leader: {%s}".formatted(leader))));
  }

  @ParameterizedTest
  @ValueSource(strings = {GET, "run: {command: [leads]}"})
  void theLeaderIsLookedUpAgainBeforeEachPodGoes(String leader) {
    World db = led(leader, spec -> spec.replicas(4));
    db.app.leaders.clear();
    db.app.leaders.add("db-3");
    db.endings.alsoJudge =
        pod -> {
          db.app.leaders.clear();
          db.app.leaders.add("db-1");
        };

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();

    assertThat(db.endings.ended).containsExactly("db-2", "db-3", "db-0", "db-1");
    assertThat(db.rounds(2).store.helpers()).isEmpty();
  }

  @Test
  void aLabelSelectorFindsTheLeader() {
    World db = led("selector: {matchLabels: {role: primary}}", spec -> spec);
    db.store.put(
        Yaml.merge(
            db.store.get(ApiType.POD, "db-2").orElseThrow(),
            Yaml.parse("metadata: {labels: {role: primary}}")));

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();
    assertThat(db.endings.ended).containsExactly("db-1", "db-0", "db-2");
  }

  @Test
  void leadersOfShardsGoAfterAllFollowersAndNeverInABatch() {
    World db = led(GET, spec -> spec.replicas(4).maxUnavailable(4));
    db.app.leaders.add("db-3");

    assertThat(db.setImage(Spec.NEVER_READY).seconds(3).endings.ended)
        .containsExactly("db-1", "db-0");
    db.assertBlocked("LeaderLast", "db-3");
  }

  @Test
  void theOldLeaderGoesOnlyOnceItHasHandedOver() {
    World db = led(GET + HANDOVER, spec -> spec);
    db.app.handoverFails = true;

    db.setImage(Spec.NEXT).seconds(15).assertBlocked("LeaderLast", "db-2");
    assertThat(db.message()).contains("The handover fails: its command exits with 1");

    db.app.handoverFails = false;
    assertThat(db.settle()).isTrue();
    assertThat(db.app.asked)
        .filteredOn(task -> task.startsWith("handover"))
        .containsExactly("handover db-2 to db-0", "handover db-2 to db-1", "handover db-2 to db-0");
  }

  @Test
  void aPodThatDoesNotAnswerTheLeaderCheckHoldsTheRollout() {
    World db = led(GET, spec -> spec);
    db.app.silent.add("db-0");

    assertThat(db.setImage(Spec.NEXT).seconds(5).message())
        .contains("Pod db-0 does not tell whether it leads");
    assertThat(db.endings.ended).isEmpty();
    int changes = db.store.changes();
    assertThat(db.seconds(10).store.changes()).as("the hold writes nothing").isEqualTo(changes);
  }

  @Test
  void aPodThatDoesNotAnswerTheLeaderCheckHoldsNoRollback() {
    World db = led(GET, spec -> spec.spec("recovery: {autoRollback: true}"));
    db.endings.alsoJudge = pod -> db.app.silent.add(Fields.name(pod));

    db.setImage(Spec.NEXT).seconds(3).elapse(Duration.ofMinutes(10)).seconds(5);

    assertThat(db.endings.ended).containsExactly("db-1", "db-1");
    assertThat(db.images()).containsOnly(Spec.GOOD);
  }

  @Test
  void aLeaderWithNoSuccessorIsReplacedWithAWarning() {
    World db = led(GET + HANDOVER, spec -> spec.replicas(1));
    db.app.leaders.add("db-0");

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();
    assertThat(db.events)
        .anyMatch(event -> event.matches("OrderNotKept.*no updated pod could take over."));
  }

  @Test
  void aNewClaimReplacesTheLeaderOutOfTurnWithAWarning() {
    World db = led(GET, spec -> spec);
    db.app.leaders.add("db-0");

    assertThat(db.edit(spec -> spec.plusClaim("logs")).settle()).isTrue();
    assertThat(db.endings.ended).containsExactly("db-0", "db-1", "db-2");
    assertThat(db.events)
        .anyMatch(event -> event.matches("OrderNotKept: Pod db-0.*from the lowest pod up."));
  }

  @Test
  void theLeadersZoneGoesLastAndAZoneThatIsBegunIsFinished() {
    World db = led(GET, spec -> spec.replicas(6).rollout("zoneKey: zone"));
    IntStream.range(0, 6)
        .forEach(
            index -> db.store.zones.put("node-db-" + index, List.of("b", "c", "a").get(index % 3)));
    db.endings.alsoJudge =
        pod -> {
          if (Fields.name(pod).equals("db-4")) {
            db.app.leaders.clear();
            db.app.leaders.add("db-1");
          }
        };

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();

    assertThat(db.endings.ended).containsExactly("db-3", "db-0", "db-4", "db-1", "db-5", "db-2");
    assertThat(db.events)
        .anyMatch(
            event -> event.matches("OrderNotKept: Pod db-1.*its zone must be finished first."));
  }

  @Test
  void nodesWithoutTheZoneLabelCauseAWarning() {
    World db = World.running(spec -> spec.rollout("zoneKey: zone"));

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();
    assertThat(db.events)
        .filteredOn(event -> event.contains("nodes without the label zone"))
        .hasSize(1);
  }
}
