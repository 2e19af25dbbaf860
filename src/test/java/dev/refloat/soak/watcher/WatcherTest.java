package dev.refloat.soak.watcher;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each check can fail. Every test starts from a Ready set of three. */
class WatcherTest {
  private static final String DELETING = "metadata: {deletionTimestamp: now}";
  private static final String CLAIM =
      "{metadata: {name: data-db-%d, uid: c, labels: {app: db}}, spec: {resources: {requests:"
          + " {storage: 1Gi}}}}";

  private final Watcher watcher = new Watcher(line -> {});
  private final Spec first = Spec.statefulSet("db");
  private Spec spec = first;
  private long generation = 1;

  @BeforeEach
  void running() {
    for (int ordinal = 0; ordinal < 3; ordinal++) {
      watcher.stored("persistentvolumeclaims", Yaml.parse(CLAIM.formatted(ordinal)));
      pod(ordinal, "{}");
    }
    child();
    status("Ready", "RolledOut");
  }

  @Test
  void theWatcherSharesNoCodeWithTheOperator() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.refloat.soak.watcher", "java..", "com.fasterxml.jackson..", "")
        .check(
            new ClassFileImporter()
                .withImportOption(location -> !location.contains("WatcherTest"))
                .importPackages("dev.refloat.soak.watcher"));
  }

  @Test
  void aSetAtRestPasses() {
    assertThat(watcher.conclude(Map.of("db", generation))).isEqualTo(Map.of("RolledOut", 1));
    assertThat(failed()).isEmpty();
  }

  @Test
  void aClaimIsLostWhenItIsMarkedReplacedOrRemoved() {
    watcher.stored("persistentvolumeclaims", merged(CLAIM.formatted(0), DELETING));
    watcher.stored("persistentvolumeclaims", merged(CLAIM.formatted(1), "metadata: {uid: new}"));
    watcher.removed("persistentvolumeclaims", "data-db-2");

    assertThat(failed()).containsOnly(Check.CLAIM_KEPT).hasSize(3);
  }

  @Test
  void aRecreateIsNoCauseToReplaceAPod() {
    edit(spec.policy("Parallel"));
    watcher.removed("pods", "db-2");

    assertThat(failed()).containsExactly(Check.CAUSE);
  }

  @Test
  void aHeldTemplateIsNoCauseToReplaceAPod() {
    edit(spec.pod("priorityClassName: absent"));
    pod(2, DELETING);

    assertThat(failed()).containsExactly(Check.CAUSE);
  }

  @Test
  void aTemplateThatTheControllerHasLeftBehindIsNoCauseToReplaceAPod() {
    edit(spec.image(Spec.NEXT));
    child();
    edit(first);
    status("Reconciling", "Applying");
    child();
    pod(2, DELETING);

    assertThat(failed()).containsExactly(Check.CAUSE);
  }

  @Test
  void aTemplateBehindAPartitionIsNoCauseToReplaceAPod() {
    edit(spec.image(Spec.NEXT).partition(2));
    status("Reconciling", "Applying");
    child();
    pod(1, DELETING);

    assertThat(failed()).containsExactly(Check.CAUSE);
  }

  @Test
  void aRolloutMayTakeOnePodButNotTwo() {
    edit(spec.image(Spec.NEXT));
    pod(2, DELETING);
    assertThat(failed()).isEmpty();

    pod(1, DELETING);
    assertThat(failed()).containsExactly(Check.BUDGET);
  }

  @Test
  void kubernetesOwnRolloutOfAParallelSetMayNotTakeAPodWhileAnotherIsDown() {
    edit(spec.policy("Parallel").image(Spec.NEXT));
    pod(0, "status: {conditions: []}");

    pod(2, DELETING);

    assertThat(failed()).containsExactly(Check.BUDGET);
  }

  @Test
  void theOperatorMustEvictAHealthyPod() {
    edit(spec.image(Spec.NEXT));
    pod(2, DELETING);
    watcher.operatorDeleted("uid-2");
    watcher.conclude(Map.of());

    assertThat(failed()).containsExactly(Check.EVICTION);
  }

  @Test
  void readyIsFalseBeforeTheChildOrThePodsHaveTheTemplate() {
    edit(spec.image(Spec.NEXT));
    status("Ready", "RolledOut");
    child();

    assertThat(failed()).containsExactly(Check.TRUE_READY, Check.TRUE_READY);
  }

  @Test
  void noNeighbourMayAdoptAPod() {
    pod(1, "metadata: {ownerReferences: [{name: neighbour}]}");

    assertThat(failed()).containsExactly(Check.NOT_ADOPTED);
  }

  @Test
  void aScaleDownThatWasWithdrawnInTheGapIsNoCauseToDeleteAPod() {
    edit(spec.policy("Parallel").replicas(1));
    watcher.stored("controllerrevisions", Yaml.parse("metadata: {name: db.msts.refloat}"));
    watcher.removed("statefulsets", "db");
    edit(first);
    status("Reconciling", "Recreating");
    pod(2, DELETING);

    assertThat(failed()).containsExactly(Check.CAUSE);
  }

  @Test
  void aPodThatIsLostMayNotReturnOnAnOlderImage() {
    edit(spec);
    watcher.podToLose("db");
    watcher.removed("pods", "db-2");
    assertThat(failed()).isEmpty();

    pod(2, "{metadata: {uid: next}, spec: {containers: [{image: 'app:0'}]}}");
    assertThat(failed()).containsExactly(Check.NEVER_BACK);
  }

  @Test
  void aStallNeedsItsCause() {
    edit(spec.pod("priorityClassName: absent"));
    assertThat(watcher.unfinished(Map.of("db", generation))).containsKey("db");
    status("Stalled", "PodRefused");
    assertThat(watcher.unfinished(Map.of("db", generation))).isEmpty();

    edit(first);
    status("Stalled", "PodRefused");
    watcher.conclude(Map.of("db", generation));
    assertThat(failed()).containsExactly(Check.ENDING);
  }

  private void edit(Spec next) {
    spec = next;
    generation++;
    watcher.stored("managedstatefulsets", current().object());
  }

  private void status(String state, String reason) {
    String conditions =
        "[{type: %s, status: 'True', reason: %s}, {type: Ready, status: 'False', reason: %2$s}]"
            .formatted(state, reason);
    watcher.stored(
        "managedstatefulsets", observed().at("/status", "conditions: " + conditions).object());
  }

  private void child() {
    watcher.stored("statefulsets", observed().asNative().object());
  }

  private Spec current() {
    return spec.metadata("generation: " + generation);
  }

  private Spec observed() {
    return current().at("/status", "observedGeneration: " + generation);
  }

  /** On the first template. */
  private void pod(int ordinal, String change) {
    String pod =
        """
        metadata: {name: db-%1$d, uid: uid-%1$d, labels: {app: db}, ownerReferences: [{}]}
        spec:
          subdomain: db
          containers: [{image: "app:1", volumeMounts: [{name: data}]}]
          volumes: [{name: data, persistentVolumeClaim: {}}]
        status: {conditions: [{type: Ready, status: "True"}]}
        """;
    watcher.stored("pods", merged(pod.formatted(ordinal), change));
  }

  private static ObjectNode merged(String object, String change) {
    return Yaml.merge(Yaml.parse(object), Yaml.parse(change));
  }

  private List<Check> failed() {
    return watcher.violations().stream().map(Watcher.Violation::check).toList();
  }
}
