package dev.refloat.feature.migration;

import dev.refloat.workload.Claim;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps the sources of {@code copyFrom} until they are copied. Their workload may delete them, as
 * one with {@code whenScaled: Delete} does when it is scaled to 0 for the move. So their volumes
 * are on record and retained, and one whose claim goes gets a retired claim to be copied from.
 */
record FillSources(DataMover mover, MigrationRecord record) {
  private VolumeSteps volumes() {
    return new VolumeSteps(mover, mover.context().now());
  }

  /** Those of the targets' sources that have a volume. */
  static List<MigrationPlan.Source> of(DataMover mover, List<FillTargets.Target> targets) {
    return targets.stream()
        .map(FillTargets.Target::source)
        .distinct()
        .flatMap(
            name ->
                mover
                    .storage()
                    .claim(name)
                    .filter(Claim::bound)
                    .map(claim -> MigrationPlan.Source.of(name, claim, mover.retry()))
                    .stream())
        .toList();
  }

  /** Empty once the sources of these are on record. */
  Optional<MoveStep> putOnRecord(List<FillTargets.Target> targets) {
    List<MigrationPlan.Source> unnoted =
        of(mover, targets).stream().filter(source -> noted(source.name()).isEmpty()).toList();
    return unnoted.isEmpty()
        ? Optional.empty()
        : Optional.of(
            note(
                Stream.concat(record.plan().sources().stream(), unnoted.stream()).toList(),
                "noting the volumes to copy from"));
  }

  /** Empty once each source is safe, or waits only for a pod to let go of it. */
  Optional<MoveStep> protect(List<FillTargets.Target> needed) {
    List<MigrationPlan.Source> inUse =
        record.plan().sources().stream()
            .filter(
                source -> needed.stream().anyMatch(target -> target.source().equals(source.name())))
            .toList();
    // Writes come before waits, so that a source whose volume is gone leaves no other unprotected.
    return Stream.concat(
            inUse.stream()
                .filter(source -> !isGivenUp(source))
                .flatMap(source -> volumes().retain(source.volume()).stream()),
            inUse.stream().flatMap(source -> rescue(source).or(() -> giveUp(source)).stream()))
        .min(Comparator.comparing(step -> step.waits()));
  }

  /** Empty once each has a claim that stays, and its reclaim policy back. */
  Optional<MoveStep> release() {
    return record.plan().sources().stream().flatMap(source -> release(source).stream()).findFirst();
  }

  /** The claim to copy from. */
  Optional<Claim> claim(String name) {
    return noted(name)
        .map(this::claim)
        .orElseGet(() -> mover.storage().claim(name))
        .filter(claim -> !claim.meta().deleting());
  }

  /** The name of that claim, whether or not it exists. */
  String nameOf(String source) {
    return noted(source).map(MigrationPlan.Source::claim).orElse(source);
  }

  /** Why it is not known which data is meant, and the way out. */
  Optional<String> doubt(String name) {
    return noted(name)
        .filter(this::isMadeAnew)
        .map(
            source ->
                "PVC "
                    + name
                    + " was deleted and made anew. Its earlier data is on volume "
                    + source.volume()
                    + ", and is copied once no PVC has that name. To copy the new PVC instead:"
                    + " kubectl refloat retry -n "
                    + mover.namespace()
                    + " msts/"
                    + record.plan().set());
  }

  private Optional<MigrationPlan.Source> noted(String name) {
    return record.plan().sources().stream()
        .filter(source -> source.name().equals(name))
        .findFirst();
  }

  private Optional<Claim> claim(MigrationPlan.Source source) {
    return mover
        .storage()
        .claim(source.claim())
        .filter(claim -> claim.meta().uid().equals(source.uid()));
  }

  private boolean isMadeAnew(MigrationPlan.Source source) {
    return mover
        .storage()
        .claim(source.name())
        .filter(claim -> !claim.volumeName().equals(source.volume()))
        .isPresent();
  }

  private boolean isGivenUp(MigrationPlan.Source source) {
    boolean savedOrGone =
        !source.claim().equals(source.name())
            || mover
                .storage()
                .volumes()
                .filter(read -> !read.containsKey(source.volume()))
                .isPresent();
    return isMadeAnew(source) && savedOrGone && !source.retry().equals(mover.retry());
  }

  private Optional<MoveStep> giveUp(MigrationPlan.Source source) {
    return isGivenUp(source)
        ? release(source)
            .or(
                () ->
                    Optional.of(
                        replace(
                            source,
                            Optional.empty(),
                            "taking the new PVC " + source.name() + " as the source")))
        : Optional.empty();
  }

  private Optional<MoveStep> release(MigrationPlan.Source source) {
    return rescue(source)
        .or(
            () ->
                claim(source).filter(claim -> claim.meta().deleting()).isPresent()
                    ? Optional.of(
                        mover.await(
                            "waiting for PVC "
                                + source.claim()
                                + " to go, whose volume "
                                + source.volume()
                                + " is kept"))
                    : claim(source)
                        .filter(Claim::bound)
                        .flatMap(any -> mover.storage().volume(source.volume()))
                        .flatMap(volumes()::restorePolicy));
  }

  /** No pod can mount a Terminating claim, and a held pod would keep that from going. */
  private Optional<MoveStep> rescue(MigrationPlan.Source source) {
    Optional<Claim> own = claim(source);
    boolean mounted =
        mover.storage().otherUsers(source.claim(), "").stream().anyMatch(pod -> !pod.stopped());
    if (own.filter(claim -> !claim.meta().deleting() || mounted).isPresent()) {
      return Optional.empty();
    }
    String name = MigrationPlan.retired(source.name(), source.volume());
    Optional<Claim> retired = mover.storage().claim(name);
    if (retired.filter(claim -> claim.bound() && !claim.meta().deleting()).isPresent()) {
      return Optional.of(
          replace(
              source,
              retired.map(claim -> MigrationPlan.Source.of(source.name(), claim, mover.retry())),
              "PVC " + name + " has the data of " + source.name()));
    }
    return mover
        .sweepCopies(Optional.empty())
        .filter(
            any ->
                mover.storage().copies().stream()
                    .anyMatch(run -> run.pod().claims().contains(source.claim())))
        .or(() -> retired.map(volumes()::awaitBound))
        .or(
            () ->
                mover
                    .storage()
                    .volume(source.volume())
                    .filter(volume -> volume.retained() && !volume.meta().deleting())
                    .filter(
                        volume ->
                            volumes()
                                .isOnRecord(
                                    volume, List.of(source.claim(), name), List.of(source.uid())))
                    .flatMap(volume -> volumes().createRetired(volume, name)));
  }

  private MoveStep replace(
      MigrationPlan.Source source, Optional<MigrationPlan.Source> other, String words) {
    return note(
        record.plan().sources().stream()
            .flatMap(each -> each.equals(source) ? other.stream() : Stream.of(each))
            .toList(),
        words);
  }

  private MoveStep note(List<MigrationPlan.Source> sources, String words) {
    return mover.note(record, record.plan().withSources(sources), words);
  }
}
