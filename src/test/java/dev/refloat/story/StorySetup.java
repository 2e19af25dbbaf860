package dev.refloat.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.ConfigMaps;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Makes the world in which a story begins: a StatefulSet with those traits, rolled out. */
final class StorySetup {
  private static final Map<Trait, String> FIELDS =
      Map.of(
          Trait.STEPS,
          "rollout: {steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true}]}",
          Trait.TRIAL_POD,
          "rollout: {trialPod: true}",
          Trait.LEADER,
          "rollout: {leader: {httpGet: {port: 80, path: /leader}, handover: {command:"
              + " [step-down]}}}",
          Trait.ZONES,
          "rollout: {zoneKey: zone}",
          Trait.MEMBERSHIP,
          "rollout: {membership: {leave: {command: [leave]}, join: {command: [join]}}}",
          Trait.IN_PLACE,
          "rollout: {inPlace: true}",
          Trait.AUTO_ROLLBACK,
          "recovery: {autoRollback: true}",
          Trait.PARALLEL,
          "podManagementPolicy: Parallel",
          Trait.SNAPSHOTS,
          "storage: {snapshots: {}}",
          Trait.RESTORES,
          "{storage: {snapshots: {restoreOnRollback: true}}, progressDeadlineSeconds: 60}");

  private StorySetup() {}

  /** With those that they need. */
  static Set<Trait> completed(Set<Trait> drawn) {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    traits.addAll(drawn);
    if (traits.contains(Trait.RESTORES)) {
      traits.add(Trait.SNAPSHOTS);
    }
    if (traits.contains(Trait.SNAPSHOTS) || traits.contains(Trait.NODES)) {
      traits.add(Trait.VOLUMES);
    }
    return traits;
  }

  static World worldWith(Set<Trait> traits, long seed) {
    World db = new World(seed).edit(spec -> specWith(traits, spec, new Random(seed)));
    db.store.hasVolumes = traits.contains(Trait.VOLUMES);
    db.operatorRemembers = traits.contains(Trait.OPERATOR_REMEMBERS);
    if (traits.contains(Trait.CONFIG)) {
      new ConfigMaps(db.store).set("first");
    }
    if (traits.contains(Trait.NODES)) {
      World.THREE_NODES.forEach(db::startNode);
    }
    IntStream.range(0, 6)
        .forEach(index -> db.store.zones.put("node-db-" + index, index % 2 == 0 ? "a" : "b"));
    if (traits.contains(Trait.BUDGET)) {
      db.protect("db", "maxUnavailable: 1");
    }
    assertThat(db.settle()).as(db::message).isTrue();
    db.elapse(Duration.ofMinutes(1)).writes.clear();

    if (traits.contains(Trait.SLOW_STOPS)) {
      db.store.timeToStop = Duration.ofSeconds(1);
    }
    if (traits.contains(Trait.LAGGING_WATCHES)) {
      db.watches.lagByChance(seed);
    }
    if (traits.contains(Trait.TORN_READS)) {
      db.tearReads(seed);
    }
    return db;
  }

  private static Spec specWith(Set<Trait> traits, Spec plain, Random dice) {
    Spec spec = plain;
    for (Trait trait : traits) {
      spec = spec.spec(FIELDS.getOrDefault(trait, "{}"));
    }
    if (traits.contains(Trait.CHECKS)) {
      String probe = dice.nextBoolean() ? "run: {command: [check]}" : "httpGet: {port: 80}";
      spec = spec.rollout("checks: [{name: well, %s, failureLimit: 3}]".formatted(probe));
    }
    if (traits.contains(Trait.IN_PLACE)) {
      spec = spec.sized("100m", "64Mi");
    }
    if (traits.contains(Trait.CONFIG)) {
      spec = ConfigMaps.reading(spec);
    }
    if (traits.contains(Trait.VOLUMES)) {
      spec = (dice.nextInt(4) == 0 ? spec.plusClaim("logs") : spec).copying();
    }
    if (traits.contains(Trait.NODES) && dice.nextBoolean()) {
      spec = spec.claim("spec: {storageClassName: zonal}");
    }
    return spec;
  }
}
