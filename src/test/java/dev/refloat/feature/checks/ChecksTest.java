package dev.refloat.feature.checks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The trial and the checks: what they hold, when they fail a rollout, and what they leave behind.
 */
class ChecksTest {
  private static final String RUN = "run: {command: [check]}";
  private static final String GET = "httpGet: {port: 80}";

  private static World checked(String check) {
    return World.running(spec -> spec.rollout("checks: [{name: well, %s}]".formatted(check)));
  }

  @ParameterizedTest
  @ValueSource(strings = {RUN, GET})
  void eachPodIsCheckedOnceAndReadyWaitsForTheLastCheck(String probe) {
    World db = checked(probe);
    db.app.sick.add("db-0");

    assertThat(db.setImage(Spec.NEXT).seconds(3).reason()).isEqualTo("CheckFailing");
    assertThat(db.app.asked)
        .as("a new check is first tried on an old pod")
        .containsExactly("check db-0", "check db-2", "check db-1", "check db-0");

    db.app.sick.clear();
    assertThat(db.settle()).isTrue();
    assertThat(db.rounds(2).store.helpers()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {RUN, GET})
  void reachingTheFailureLimitRollsBackAtOnceAndNamesTheCheck(String probe) {
    World db =
        checked(probe + ", failureLimit: 2")
            .edit(spec -> spec.spec("recovery: {autoRollback: true}").image(Spec.SICK));

    assertThat(db.seconds(9).reason()).isEqualTo("CheckFailing");
    assertThat(db.seconds(4).reason()).isEqualTo("RolledBack");

    assertThat(db.message()).contains("Check well fails on pod db-2", "failure 2 of 2");
    assertThat(db.endings.ended).containsExactly("db-2", "db-2");
    assertThat(db.images()).containsOnly(Spec.GOOD);
    assertThat(db.events).filteredOn(event -> event.startsWith("CheckFailure")).hasSize(1);
    assertThat(db.store.helpers())
        .hasSize(probe.equals(RUN) ? 1 : 0)
        .allMatch(pod -> db.message().contains(Fields.name(pod) + " has its log"));
    assertThat(db.setImage(Spec.GOOD).settle()).isTrue();
    assertThat(db.rounds(2).store.helpers()).isEmpty();
  }

  @Test
  void withoutAutoRollbackAFailedCheckStallsUntilARetry() {
    World db = checked(GET + ", failureLimit: 1");
    db.app.sick.add("db-2");
    db.setImage(Spec.NEXT).seconds(1).app.sick.clear();

    assertThat(db.seconds(30).reason()).isEqualTo("CheckFailed");
    assertThat(db.edit(spec -> spec.spec("recovery: {retry: again}")).settle()).isTrue();
  }

  @Test
  void aTemplateThatFailsItsCheckOnTheLastPodIsNeverRolledBackTo() {
    World db =
        World.running(
            spec ->
                spec.replicas(1)
                    .spec("recovery: {autoRollback: true}")
                    .rollout("checks: [{name: well, %s}]".formatted(GET)));

    db.setImage(Spec.SICK).seconds(2).setImage(Spec.CRASHING).seconds(2);

    assertThat(db.elapse(Duration.ofMinutes(10)).seconds(3).images()).containsExactly(Spec.GOOD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"run: {command: [check], timeoutSeconds: 2}", GET})
  void aCheckWithoutAnAnswerHoldsWithTheDeadlineRunningAndIsNoFailure(String probe) {
    World db = checked(probe + ", failureLimit: 1");
    db.app.silent.add("db-2");

    assertThat(db.setImage(Spec.NEXT).seconds(30).reason()).isEqualTo("CheckFailing");
    assertThat(db.elapse(Duration.ofMinutes(10)).seconds(30).reason())
        .isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.events)
        .filteredOn(event -> event.startsWith("ProgressDeadlineExceeded"))
        .hasSize(1);
    assertThat(db.store.helpers()).hasSizeLessThan(2);
    assertThat(db.endings.ended).containsExactly("db-2");
  }

  @Test
  void aCheckBeforeRunsOnceForThePodThatIsAboutToGo() {
    World db = checked(RUN + ", when: Before");
    db.app.sick.add("db-1");

    db.setImage(Spec.NEXT).seconds(3).assertBlocked("ChecksPass", "db-1");
    assertThat(db.endings.ended).containsExactly("db-2");

    db.app.sick.clear();
    assertThat(db.settle()).isTrue();
    assertThat(db.app.asked)
        .containsExactly("check db-2", "check db-1", "check db-1", "check db-0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "httpGet: {port: web}                      | CheckCannotRun | the template has no port web",
        "prometheus: {query: up + $pod}            | CheckCannotRun | must stand in quotes",
        "run: {command: [big]}                     | CheckCannotRun | would be refused: no room",
        "run: {command: [x], image: 'app:missing'} | TrialFailed    | cannot pull image app:missing"
      })
  void aCheckThatCannotRunHoldsBeforeAnyPodGoes(String probe, String reason, String words) {
    World db = checked(probe);
    db.store.refusesHelper = pod -> pod.toString().contains("big");

    assertThat(db.setImage(Spec.NEXT).seconds(2).reason()).isEqualTo(reason);

    assertThat(db.message()).contains(words);
    assertThat(db.endings.ended).isEmpty();
    int changes = db.store.changes();
    assertThat(db.seconds(20).store.changes()).isEqualTo(changes);
  }

  @Test
  void aPodThatItsBackupMakesUnreadyStaysUntilThatEnds() {
    World db =
        World.running(
            spec ->
                spec.policy("Parallel")
                    .rollout("checks: [{name: backup, when: Before, %s}]".formatted(RUN)));
    db.app.silent.add("db-2");
    List<ObjectNode> backup = db.setImage(Spec.NEXT).seconds(1).store.helpers();

    db.actAs("db-2", Spec.NEVER_READY).seconds(5);

    assertThat(db.store.helpers()).hasSize(1).isEqualTo(backup);
    assertThat(db.endings.ended).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "status: {containerStatuses: [{name: run, state: {terminated: {exitCode: 137, reason:"
            + " OOMKilled}}}]}",
        "status: {reason: Evicted, containerStatuses: [{name: run, state: {terminated: {exitCode:"
            + " 0}}}]}",
        "metadata: {deletionTimestamp: '2020-01-01T00:00:00Z'}"
      })
  void aCheckWhoseCommandWasKilledCountsAsUnanswered(String fate) {
    World db = checked(RUN + ", failureLimit: 1");
    db.app.silent.add("db-2");
    db.setImage(Spec.NEXT).seconds(1);

    db.store.put(Yaml.merge(db.store.helpers().get(0), Yaml.parse(fate)));

    assertThat(db.rounds(3).message()).contains("has no answer for pod db-2");
    db.app.silent.clear();
    assertThat(db.settle()).isTrue();
  }

  @Test
  void theRolloutOfANewServiceNameHasADeadline() {
    World db = checked(GET);
    db.app.silent.add("db-2");

    db.edit(spec -> spec.spec("serviceName: other"))
        .seconds(30)
        .elapse(Duration.ofMinutes(10))
        .seconds(1);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
  }

  @Test
  void aHelperThatIsTooSmallForTheNamespaceGetsTheWorkloadsSize() {
    World db =
        World.running(
            spec ->
                spec.container("resources: {requests: {cpu: 1}}")
                    .rollout("{trialPod: true, checks: [{name: well, %s}]}".formatted(RUN)));
    db.store.refusesHelper = pod -> pod.at("/spec/containers/0/resources/requests/cpu").asInt() < 1;

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();
    assertThat(db.app.asked).hasSize(4);
  }

  @Test
  void aFailedTrialIsOnTheNextPodsNodeAndIsTriedAgainByItself() {
    World db =
        World.running(spec -> spec.rollout("trialPod: true")).setImage(Spec.UNPULLABLE).seconds(1);
    assertThat(db.store.helpers())
        .singleElement()
        .matches(pod -> pod.at("/spec/nodeName").asText().equals("node-db-2"));

    db.app.registryHasAll = true;

    assertThat(db.seconds(62).events).anyMatch(event -> event.startsWith("TrialPassed"));
    assertThat(db.store.helpers()).isEmpty();
  }

  @Test
  void aRollbacksTemplateGetsATrialPod() {
    World db =
        World.running(
            spec -> spec.rollout("trialPod: true").spec("recovery: {autoRollback: true}"));

    db.setImage(Spec.CRASHING).seconds(1).elapse(Duration.ofMinutes(10)).seconds(3);

    assertThat(db.app.tried).containsExactlyInAnyOrder(Spec.CRASHING, Spec.GOOD);
    assertThat(db.images()).containsOnly(Spec.GOOD);
  }

  @Test
  void theCauseOfARollbackNamesTheTrial() {
    World db =
        World.running(
            spec -> spec.rollout("trialPod: true").spec("recovery: {autoRollback: true}"));

    db.setImage(Spec.UNPULLABLE).seconds(1).elapse(Duration.ofMinutes(10)).seconds(3);

    assertThat(db.message())
        .contains("The trial pod cannot pull image", "has its last good template again");
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.store.helpers()).isEmpty();
  }

  @Test
  void takingTheStagesAwayLeavesNothingOfThem() {
    World db = checked(RUN).setImage(Spec.SICK).seconds(2);
    assertThat(db.store.helpers()).isNotEmpty();

    assertThat(db.edit(spec -> spec.spec("rollout: null")).settle()).isTrue();

    assertThat(db.rounds(3).store.helpers()).isEmpty();
    assertThat(db.workload().status().tracking().stages()).isNull();
  }
}
