package dev.refloat.feature.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.CopyName;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.ConfigMaps;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.Store;
import dev.refloat.model.World;
import dev.refloat.workload.ConfigMap;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** An edit of a ConfigMap as a release, on the model. */
class ConfigTest {
  private static final String BACK =
      "{progressDeadlineSeconds: 30, recovery: {autoRollback: true}}";
  private static final String APPROVAL = "steps: [{replicas: 1, approval: true}]";

  private final World db = new World(1);
  private final ConfigMaps maps = new ConfigMaps(db.store);

  private void start(UnaryOperator<Spec> more) {
    maps.set("good");
    assertThat(db.edit(spec -> more.apply(ConfigMaps.reading(spec))).settle())
        .as(db::message)
        .isTrue();
    db.elapse(Duration.ofMinutes(2)).rounds(5).writes.clear();
  }

  private void start() {
    start(spec -> spec);
  }

  private void release(String mode) {
    maps.set(mode);
    db.rounds(1).seconds(11);
  }

  private List<String> modes() {
    return db.store.pods().stream().map(maps::modeOf).toList();
  }

  private List<String> warnings() {
    return db.workload().status().warnings().stream()
        .map(warning -> warning.reason() + ": " + warning.message())
        .toList();
  }

  private String copyOf(String pod) {
    return ConfigMaps.namedBy(db.store.get(ApiType.POD, pod).orElseThrow()).get(0);
  }

  @Test
  void aBadEditReachesOnePodGoesBackAndItsRevertIsReadyAtOnce() {
    start(spec -> spec.spec(BACK));

    release(ConfigMaps.BAD);
    assertThat(modes()).containsExactly("good", "good", "bad");
    assertThat(db.lose("db-0").seconds(40).reason()).isEqualTo("RolledBack");

    assertThat(db.message())
        .contains("last good template and config again. Correct ConfigMap settings");
    assertThat(modes()).containsOnly("good");
    assertThat(db.endings.ended).containsExactly("db-2", "db-0", "db-2");
    maps.set("good");
    assertThat(db.rounds(10).workload().isReady()).as(db::message).isTrue();
    assertThat(db.endings.ended).hasSize(3);
  }

  @Test
  void aBadEditOfADeploymentsConfigMapReachesOnePodAndGoesBack() {
    DeploymentWorld web = new DeploymentWorld(spec -> ConfigMaps.reading(spec).spec(BACK));
    ConfigMaps settings = new ConfigMaps(web.store);

    settings.set(ConfigMaps.BAD);
    web.rounds(1).elapse(Duration.ofSeconds(10)).rounds(8);
    assertThat(web.ownPods())
        .map(settings::modeOf)
        .containsExactlyInAnyOrder("first", "first", "first", "bad");
    assertThat(web.elapse(Duration.ofSeconds(31)).rounds(10).reason()).isEqualTo("RolledBack");

    assertThat(web.ownPods()).map(settings::modeOf).containsExactly("first", "first", "first");
    settings.set("first");
    assertThat(web.rounds(5).workload().isReady()).isTrue();
  }

  @Test
  void statusIsNotReadyWhileAnEditWaitsAndEachFurtherEditStartsTheWaitAnew() {
    start();

    maps.set("one");
    assertThat(db.pass().reason()).isEqualTo("ConfigChanged");
    assertThat(db.seconds(8).message()).contains("ConfigMap settings", "10 s");
    maps.set("two");
    assertThat(db.pass().seconds(9).writes).isEmpty();

    assertThat(db.seconds(2).workload().isReady()).isTrue();
    assertThat(modes()).containsOnly("two");
    assertThat(db.endings.ended).containsExactly("db-2", "db-1", "db-0");
    assertThat(maps.copies()).hasSize(2);
  }

  @Test
  void editsThatNeverStopAreReleasedAfterAMinute() {
    start();

    for (int edit = 0; edit < 13; edit++) {
      maps.set("mode-" + edit);
      db.seconds(5);
    }

    assertThat(modes()).doesNotContain("good");
  }

  @Test
  void aTemplateThatComesWithAnEditIsOneReleaseEvenIfTheWatchOfConfigMapsLags() {
    start();

    db.watches.stall(ApiType.CONFIG_MAP);
    maps.set("new");
    db.setImage(Spec.NEXT);
    assertThat(db.rounds(5).writes).isEmpty();
    db.watches.heal();

    assertThat(db.seconds(11).workload().isReady()).isTrue();
    assertThat(db.endings.ended).containsExactly("db-2", "db-1", "db-0");
    assertThat(modes()).containsOnly("new");
    assertThat(db.images()).containsOnly(Spec.NEXT);
  }

  @Test
  void theCureOfARolledBackEditIsNeverShownAsStalled() {
    start(spec -> spec.spec(BACK));
    release(ConfigMaps.BAD);
    assertThat(db.seconds(40).reason()).isEqualTo("RolledBack");
    Set<String> reasons = new HashSet<>();

    maps.set("better");
    db.pass().afterWrite = () -> reasons.add(db.reason());
    db.seconds(11);

    assertThat(reasons).contains("ConfigChanged", "RolledOut").doesNotContain("RolledBack");
    assertThat(modes()).containsOnly("better");
  }

  @Test
  void aRetryTriesTheSameConfigAgain() {
    start(spec -> spec.spec(BACK));
    release(ConfigMaps.BAD);
    assertThat(db.seconds(40).reason()).isEqualTo("RolledBack");

    db.edit(spec -> spec.spec("recovery: {retry: again}")).seconds(2);

    assertThat(modes()).containsExactly("good", "good", "bad");
  }

  @Test
  void anApprovalDoesNotCountWhenTheSameEditComesASecondTime() {
    start(
        spec ->
            spec.rollout("steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true}]"));
    release("new");
    assertThat(db.approve().seconds(2).reason()).isEqualTo("AwaitingApproval");
    assertThat(modes()).containsExactly("good", "new", "new");
    release("good");
    assertThat(db.workload().isReady()).as(db::message).isTrue();

    release("new");

    assertThat(modes()).containsExactly("good", "good", "new");
  }

  @Test
  void anAbortBringsBackTheOldConfigAndAPromotionReleasesTheNext() {
    start(spec -> spec.rollout(APPROVAL));
    release("one");

    assertThat(db.user.abort()).isTrue();
    assertThat(db.seconds(3).reason()).isEqualTo("RolledBack");
    assertThat(modes()).containsOnly("good");

    release("two");
    assertThat(db.promote().seconds(3).workload().isReady()).isTrue();
    assertThat(modes()).containsOnly("two");
  }

  @Test
  void turningItOnAndOffIsOneRolloutEach() {
    maps.set("good");
    db.edit(spec -> ConfigMaps.reading(spec).rollout("configMaps: null")).settle();
    assertThat(maps.copies()).isEmpty();

    assertThat(db.edit(ConfigMaps::reading).seconds(1).workload().isReady()).isTrue();
    assertThat(copyOf("db-0")).matches("settings-refloat-[0-9a-f]{10}");
    assertThat(db.edit(spec -> spec.rollout("configMaps: null")).seconds(1).workload().isReady())
        .isTrue();

    assertThat(db.endings.ended).hasSize(6);
    assertThat(copyOf("db-0")).isEqualTo("settings");
    assertThat(maps.copies()).as("a revision names it").hasSize(1);
    maps.pruneHistory();
    db.rounds(5);
    assertThat(maps.copies()).isEmpty();
    assertThat(db.workload().status().tracking().config()).isNull();
  }

  @Test
  void aMissingConfigMapHoldsTheCreationAndIsNamed() {
    db.edit(ConfigMaps::reading).seconds(2);

    assertThat(db.reason()).isEqualTo("ConfigHeld");
    assertThat(db.message())
        .contains("needs ConfigMap settings, which namespace model does not have");
    assertThat(db.writes).isEmpty();
    maps.set("good");
    assertThat(db.seconds(1).workload().isReady()).isTrue();
  }

  @Test
  void aDeletedConfigMapKeepsItsLastCopyAndHoldsTheNextReleaseButNotTheCount() {
    start();

    maps.delete(ConfigMaps.SOURCE);
    assertThat(db.lose("db-1").seconds(12).workload().isReady()).isTrue();
    assertThat(warnings())
        .singleElement()
        .asString()
        .startsWith("ConfigMissing: ConfigMap settings does not exist");

    assertThat(db.setImage(Spec.NEXT).edit(spec -> spec.replicas(4)).seconds(12).reason())
        .isEqualTo("ConfigHeld");
    assertThat(modes()).containsExactly("good", "good", "good", "good");
    assertThat(db.images()).containsOnly(Spec.GOOD);
    maps.set("good");
    assertThat(db.seconds(2).images()).containsOnly(Spec.NEXT);
  }

  @Test
  void anOptionalConfigMapThatAppearsLaterIsARelease() {
    db.edit(
        spec ->
            ConfigMaps.reading(spec)
                .rollout(APPROVAL)
                .container("envFrom: [{configMapRef: {name: settings, optional: true}}]"));
    assertThat(db.settle()).isTrue();
    assertThat(warnings()).isEmpty();

    release("new");
    db.lose("db-0").seconds(2);

    assertThat(modes()).containsExactly("", "", "new");
  }

  @Test
  void aListedConfigMapThatTheTemplateDoesNotReadIsNamedAndNotCopied() {
    maps.set("setings", "good");
    start(spec -> spec.rollout("configMaps: [setings]"));

    assertThat(maps.copies()).isEmpty();
    assertThat(warnings())
        .singleElement()
        .asString()
        .contains("ConfigNotCopied", "does not read ConfigMap setings");
  }

  @Test
  void aDeletedCopyIsMadeAgainAndNoPodGoes() {
    start();

    maps.delete(copyOf("db-0"));

    assertThat(db.rounds(5).writes).containsExactly("POST configmaps");
    assertThat(modes()).containsOnly("good");
    assertThat(db.workload().isReady()).isTrue();
  }

  @Test
  void aCopyOfEarlierContentThatWasDeletedIsNamedAndReturnsWithThatContent() {
    start(spec -> spec.rollout(APPROVAL));
    release("new");
    String old = copyOf("db-0");

    maps.delete(old);

    assertThat(db.rounds(3).workload().status().warnings())
        .singleElement()
        .asString()
        .contains("ConfigMissing", old);
    release("good");
    assertThat(modes()).containsOnly("good");
    assertThat(warnings()).isEmpty();
  }

  @Test
  void aCopyWithOtherContentHoldsTheReleaseUntilItIsDeleted() {
    start();
    String name =
        CopyName.of(
            db.workload(), "settings", ConfigMap.of(Yaml.parse("data: {MODE: new}")).digest());
    maps.set(name, "forged");

    release("new");

    assertThat(db.reason()).isEqualTo("ConfigHeld");
    assertThat(db.message()).endsWith("kubectl -n model delete configmap " + name);
    assertThat(db.writes).isEmpty();
    maps.delete(name);
    db.seconds(2);
    assertThat(modes()).containsOnly("new");
  }

  @Test
  void aRefusedCopyHoldsTheReleaseAndItsTemplate() {
    start();
    db.store.denies = request -> request.path().endsWith("/configmaps");

    db.setImage(Spec.NEXT);
    release("new");

    assertThat(db.message())
        .startsWith("ConfigMap settings cannot be copied for StatefulSet db: a policy denies it");
    assertThat(db.endings.ended).isEmpty();
    db.store.denies = request -> false;
    assertThat(db.seconds(2).endings.ended).hasSize(3);
  }

  @Test
  void aSuspendedWorkloadGetsNoCopyAndSaysSo() {
    start(spec -> spec);

    db.edit(spec -> spec.suspended(true));
    release("new");

    assertThat(db.reason()).isEqualTo("Suspended");
    assertThat(db.writes).isEmpty();
  }

  @Test
  void aLostStatusCostsNoPodEvenIfTheSourceIsGoneToo() {
    start();

    maps.delete(ConfigMaps.SOURCE);
    db.store.put(db.store.get(Store.RESOURCE, "db").orElseThrow().deepCopy().without("status"));

    assertThat(db.seconds(12).workload().isReady()).as(db::message).isTrue();
    assertThat(db.writes).isEmpty();
  }

  @Test
  void aCopyStaysWhileSomebodysCloneOfAPodNamesIt() {
    start();
    String old = copyOf("db-0");
    ObjectNode clone = Store.object("v1", "Pod", "debug");
    clone.withObjectProperty("metadata").remove("labels");
    clone.set("spec", db.set().at("/spec/template/spec"));
    db.store.put(clone);

    release("new");
    maps.pruneHistory();
    db.rounds(5);
    assertThat(maps.copies()).hasSize(2).contains(old);

    db.store.remove(clone);
    db.rounds(5);
    assertThat(maps.copies()).containsExactly(copyOf("db-0"));
  }

  @Test
  void aPodThatHadTheNewConfigDoesNotWakeOnTheOldWhileAnotherEditWaits() {
    start(spec -> spec.rollout(APPROVAL));
    release("one");
    db.edit(spec -> spec.replicas(0)).seconds(3);

    maps.set("two");
    db.edit(spec -> spec.replicas(3)).seconds(3);
    assertThat(modes()).isEmpty();

    db.seconds(9);
    assertThat(modes()).containsExactly("good", "good", "two");
  }

  @Test
  void theLastGoodConfigOutlivesADeletedStatefulSet() {
    start(spec -> spec.rollout(APPROVAL));
    release("new");

    db.deleteSet(false).seconds(5);

    assertThat(modes()).containsExactly("good", "good", "new");
  }

  @Test
  void aRollbackThatDoesNotCureNamesTheConfigMapsAndSecretsThatStayed() {
    start(
        spec ->
            spec.spec(BACK)
                .rollout("configMaps: null")
                .pod("volumes: [{name: keys, secret: {secretName: keys}}]"));

    maps.set(ConfigMaps.BAD);
    db.setImage(Spec.NEXT).seconds(45);

    assertThat(db.reason()).isEqualTo("RolledBack");
    assertThat(db.message())
        .startsWith(
            "StatefulSet db was returned to its last good template, and still fails: Pod db-2")
        .contains("Its pods read ConfigMap settings and Secret keys, which did not go back");
  }

  @Test
  void aRollbackOfTheReleaseThatTurnedItOnDoesNotClaimToRestoreTheConfig() {
    start(spec -> spec.spec(BACK).rollout("configMaps: null"));

    db.edit(spec -> ConfigMaps.reading(spec).image(Spec.CRASHING)).seconds(45);

    assertThat(db.message()).contains("has its last good template again. Correct spec.template");
  }

  @Test
  void aRollbackThatCuresDoesNotBlameTheConfig() {
    start(spec -> spec.spec(BACK).rollout("configMaps: null"));
    Set<String> messages = new HashSet<>();
    db.afterWrite = () -> messages.add(db.message());

    assertThat(db.setImage(Spec.CRASHING).seconds(45).reason()).isEqualTo("RolledBack");

    assertThat(messages).noneMatch(message -> message.contains("settings"));
  }
}
