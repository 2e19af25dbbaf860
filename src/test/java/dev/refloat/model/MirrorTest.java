package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.model.Mirror.Ender;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The judges fail for writes of a real shape. Each set has three old pods, and a new template. */
class MirrorTest {
  private static final Map<String, String> REVISIONS =
      Map.of(Spec.GOOD, "db-77b78848cf", Spec.NEXT, "db-5d6c9f4b8");

  private final List<String> violations = new ArrayList<>();
  private long revision;
  private final Mirror db = inRelease();

  @Test
  void refloatMayTakeOnePodButNotTwo() {
    end(db, 2, Ender.EVICTION_BY_OPERATOR);
    assertThat(violations).isEmpty();

    end(db, 1, Ender.EVICTION_BY_OPERATOR);
    assertThat(violations).singleElement().asString().contains("pods that were down");
  }

  @Test
  void aLossIsAnExcuseOnlyIfItCameAfterTheOperatorsRead() {
    db.operatorReads();
    end(db, 0, Ender.USER);
    db.operatorWrites("pods/db-2");
    end(db, 2, Ender.EVICTION_BY_OPERATOR);
    assertThat(violations).isEmpty();

    db.operatorReads();
    db.operatorWrites("pods/db-1");
    end(db, 1, Ender.EVICTION_BY_OPERATOR);
    assertThat(violations).singleElement().asString().contains("pods that were down");
  }

  @Test
  void kubernetesMayTakeNoPodOfAClosedSet() {
    end(db, 2, Ender.CONTROLLER);
    assertThat(violations).singleElement().asString().contains("of a closed set");
  }

  @Test
  void aLostPodMustNotReturnOnAReleaseThatHasNotReachedIt() {
    end(db, 0, Ender.USER);
    pod(db, 0, Spec.GOOD);
    assertThat(violations).isEmpty();

    end(db, 1, Ender.USER);
    pod(db, 1, Spec.NEXT);
    assertThat(violations).singleElement().asString().contains("for which nobody took it");
  }

  @Test
  void noPodMayGoWhileTheOtherSetOfItsGroupHasOneDown() {
    Mirror other = inRelease();
    db.groupWith(other);
    end(other, 0, Ender.USER);

    end(db, 2, Ender.EVICTION_BY_OPERATOR);
    assertThat(violations).singleElement().asString().contains("pods of the other set");
  }

  @Test
  void aPodThatRefloatTookMustNotReturnOnTheReleaseWithNoSnapshot() {
    Mirror saved = inRelease(spec -> spec.snapshots("{}"));
    end(saved, 2, Ender.EVICTION_BY_OPERATOR);
    pod(saved, 2, Spec.NEXT);
    assertThat(violations).singleElement().asString().contains("the PVCs with a snapshot");
  }

  @Test
  void aRefusedRequestIsNoExcuseForTheNext() {
    db.operatorReads();
    db.operatorWrites("pods/db-2");
    db.operatorWasRefused("pods/db-2");
    end(db, 0, Ender.USER);

    db.operatorReads();
    db.operatorWrites("pods/db-2");
    end(db, 2, Ender.EVICTION_BY_OPERATOR);
    assertThat(violations).singleElement().asString().contains("pods that were down");
  }

  @Test
  void theReadyPodsOfASetThatIsBeingRecreatedAreNotDown() {
    Mirror other = inRelease();
    db.groupWith(other);
    other.write(++revision, "statefulsets/db", "");

    end(db, 2, Ender.EVICTION_BY_OPERATOR);
    assertThat(violations).isEmpty();
  }

  @Test
  void readyIsUntrueWhileAPodIsOld() {
    write(
        db,
        "managedstatefulsets",
        resource(Spec.NEXT)
            .at("", "status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}")
            .object());
    assertThat(violations).singleElement().asString().startsWith("Ready: ").contains(Spec.NEXT);
  }

  private Mirror inRelease() {
    return inRelease(spec -> spec);
  }

  private Mirror inRelease(UnaryOperator<Spec> more) {
    Mirror mirror =
        new Mirror(
            Kind.STATEFUL_SET,
            "db",
            new Mirror.Log() {
              @Override
              public void judged(String what) {}

              @Override
              public void violated(String words) {
                violations.add(words);
              }
            });
    template(mirror, more.apply(resource(Spec.GOOD)));
    List.of(0, 1, 2).forEach(ordinal -> pod(mirror, ordinal, Spec.GOOD));
    mirror.beginJudging();
    template(mirror, more.apply(resource(Spec.NEXT)));
    return mirror;
  }

  private static Spec resource(String image) {
    return Spec.statefulSet("db")
        .image(image)
        .policy("Parallel")
        .rollout("steps: [{replicas: 1, approval: true}]")
        .metadata("generation: 1");
  }

  private void template(Mirror mirror, Spec resource) {
    String image = Fields.image(resource.object().at("/spec/template"));
    Spec set =
        resource
            .asNative()
            .partition(1)
            .metadata("{uid: set, annotations: {refloat.dev/gate: closed}}");
    write(mirror, "managedstatefulsets", resource.object());
    write(
        mirror,
        "controllerrevisions",
        Yaml.parse(
            "{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: %s}, data: {spec: {template: %s}}}"
                .formatted(REVISIONS.get(image), set.object().at("/spec/template"))));
    write(mirror, "statefulsets", set.object());
  }

  private void pod(Mirror mirror, int ordinal, String image) {
    write(
        mirror,
        "pods",
        Yaml.parse(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: db-%d, uid: '%d', labels: {controller-revision-hash: %s}}
            spec: {containers: [{image: '%s'}], volumes: [{persistentVolumeClaim: {claimName: data-db-%1$d}}]}
            status:
              phase: Running
              conditions: [{type: PodScheduled, status: 'True'}, {type: Ready, status: 'True'}]
              containerStatuses: [{state: {running: {}}}]
            """
                .formatted(ordinal, revision, REVISIONS.get(image), image)));
  }

  private void end(Mirror mirror, int ordinal, Ender ender) {
    mirror.willEnd(
        mirror.read(
            world ->
                Fields.uid(
                    world.store.pods().stream()
                        .filter(pod -> Fields.ordinal(pod) == ordinal)
                        .findFirst()
                        .orElseThrow())),
        ender);
    mirror.write(++revision, "pods/db-" + ordinal, "");
    mirror.reached(revision);
  }

  private void write(Mirror mirror, String plural, JsonNode object) {
    mirror.write(++revision, plural + "/" + Fields.name(object), object.toString());
    mirror.reached(revision);
  }
}
