package dev.refloat.feature.migration;

import dev.refloat.api.Keys;
import dev.refloat.api.StorageStatus;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.status.Reports;
import dev.refloat.task.HelperOwner;
import dev.refloat.workload.Child;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What status says of data that moves, or has. */
public final class StorageReport implements Reports {
  private static final int MOST = 100;
  private static final Duration STILL_NEW = Duration.ofDays(1);

  /** Present for as long as there is a record, which is looked for only then. */
  @Override
  public Optional<StorageStatus> storage(RolloutContext context) {
    Workload workload = context.workload();
    Storage storage = Storage.of(context.snapshot());
    List<Replacement> replacements = Replacement.all(context);
    if (!Storage.concerns(workload) && storage.record().isEmpty() && replacements.isEmpty()) {
      return Optional.empty();
    }
    Map<String, String> phases = new TreeMap<>();
    context
        .snapshot()
        .child()
        .ifPresent(
            set ->
                MovingClaims.of(context, set)
                    .forEach(claim -> phases.put(claim.meta().name(), "Pending")));
    replacements.forEach(
        replacement -> replacement.claims().forEach(entry -> phases.put(entry.claim(), "Pending")));
    new FillTargets(context)
        .unfilled()
        .forEach(target -> phases.put(target.name(), phase(storage, target)));
    storage
        .record()
        .map(MigrationRecord::plan)
        .ifPresent(
            plan -> plan.moves().forEach(move -> phases.put(move.claim(), phase(storage, plan))));
    List<StorageStatus.ClaimPhase> claims =
        phases.entrySet().stream()
            .sorted(Comparator.comparing(entry -> entry.getValue().equals("Pending")))
            .limit(MOST)
            .map(entry -> new StorageStatus.ClaimPhase(entry.getKey(), entry.getValue()))
            .toList();
    return Optional.of(new StorageStatus(claims, storage.retired().stream().limit(MOST).toList()))
        .filter(
            any ->
                !claims.isEmpty() || !storage.retired().isEmpty() || storage.record().isPresent());
  }

  private static String phase(Storage storage, MigrationPlan plan) {
    boolean stopped =
        plan.generation() != 0
            || storage
                .pod(plan.pod())
                .filter(pod -> MoveWrites.isHeld(pod) && pod.meta().deleting())
                .isPresent();
    return switch (plan.phase()) {
      case Copying, Copied -> {
        if (plan.from() != ClaimSource.Copy) {
          yield plan.phase() == MigrationPlan.Phase.Copying ? "Preparing" : "Prepared";
        }
        yield stopped ? "FinalCopy" : plan.phase().name();
      }
      case Undoing -> plan.failure().isEmpty() ? "Undoing" : "Failed";
      default -> plan.phase().name();
    };
  }

  private static String phase(Storage storage, FillTargets.Target target) {
    if (storage.copies().stream().anyMatch(run -> run.pod().claims().contains(target.name()))) {
      return storage.pod(target.pod()).filter(pod -> !pod.meta().deleting()).isPresent()
          ? "Copying"
          : "FinalCopy";
    }
    return target.claim().filter(claim -> claim.meta().flagged(MoveKeys.FIRST_COPY)).isPresent()
        ? "Copied"
        : "Pending";
  }

  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    Workload workload = context.workload();
    Snapshot snapshot = context.snapshot();
    List<String> retired = Storage.of(snapshot).retired();
    Collection<String> copied = workload.options().storage().copyFrom().values();
    List<String> left =
        snapshot
            .facts()
            .ofFeatures()
            .get(LookalikeClaims.Found.class)
            .orElseThrow()
            .claims()
            .stream()
            .filter(
                claim ->
                    !copied.contains(prefix(claim))
                        || new FillTargets(context).unfilled().isEmpty())
            .filter(
                any ->
                    snapshot.claims().stream()
                        .noneMatch(
                            claim -> claim.meta().annotation(MoveKeys.COPIED_FROM).isPresent()))
            .filter(
                any ->
                    snapshot.pods().isEmpty()
                        || context.now().isBefore(workload.meta().created().plus(STILL_NEW)))
            .toList();
    return Stream.concat(
        Stream.of(retired)
            .filter(any -> !retired.isEmpty())
            .map(
                any ->
                    Warning.Cause.ClaimsRetired.saying(
                        retiredWords(
                            snapshot.namespace(), HelperOwner.of(workload).label(), retired))),
        Stream.of(left)
            .filter(any -> !left.isEmpty())
            .map(
                any ->
                    Warning.Cause.ClaimsLeftBehind.saying(
                        "The unused PVCs "
                            + left
                            + " look like those of "
                            + context.title()
                            + " under an earlier name, and its pods get empty ones. Only a PVC that does not" + " exist yet is filled. To bring the data, set spec.storage.copyFrom: {TEMPLATE: "
                            + prefix(left.get(0))
                            + "} before a pod starts.")));
  }

  private static String retiredWords(String namespace, String workload, List<String> claims) {
    return "The PVCs "
        + claims
        + " keep old volumes. Once you no longer need them: kubectl -n "
        + namespace
        + " delete pvc -l "
        + Keys.RETIRED_FROM
        + "="
        + workload;
  }

  private static String prefix(String claim) {
    return claim.substring(0, claim.lastIndexOf('-'));
  }
}
