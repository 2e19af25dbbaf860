package dev.refloat.feature.migration;

import dev.refloat.api.Keys;
import dev.refloat.api.StorageSpec;
import dev.refloat.api.Workload;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.StorageClass;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.PodTemplate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What was read for a set whose data moves.
 *
 * @param copyImage empty if the operator has none; absent for a user's command, which cannot know
 * @param namespaceDeleting read only while there is a record
 * @param claims the record's, and the sources and targets of {@code copyFrom}, by name
 * @param volumes the record's and these claims', by name; absent without the right to read them
 * @param pods of the whole namespace: the set's own by their names, and those that name one of
 *     these claims. While a copy runs, only the record's.
 * @param specs of those pods, by name: what a copy pod takes from them
 * @param otherSets by claim, another set that has a template for it
 * @param classes read only while a target may have to be made, or a copy has ended
 */
public record Storage(
    Optional<String> copyImage,
    Optional<MigrationRecord> record,
    boolean namespaceDeleting,
    Map<String, Claim> claims,
    Optional<Map<String, Volume>> volumes,
    List<CopyRun> copies,
    List<Pod> pods,
    Map<String, PodTemplate> specs,
    List<String> retired,
    Map<String, StatefulSet> otherSets,
    List<StorageClass> classes) {
  public static final Storage NONE =
      new Storage(
          Optional.empty(),
          Optional.empty(),
          false,
          Map.of(),
          Optional.of(Map.of()),
          List.of(),
          List.of(),
          Map.of(),
          List.of(),
          Map.of(),
          List.of());

  /** {@link MoveReads} reads it in every pass. */
  static Storage of(Snapshot snapshot) {
    return snapshot.facts().ofFeatures().get(Storage.class).orElseThrow();
  }

  /** Whether the resource asks for data to be moved, or did so lately. */
  static boolean concerns(Workload workload) {
    if (workload.status().storage() != null) {
      return true;
    }
    StorageSpec storage = workload.options().storage();
    return storage.copies() || !storage.copyFrom().isEmpty();
  }

  /** Whether a command has noted a restore or a reseed on the set. It may count no more. */
  static boolean hasRequest(Snapshot owners) {
    return owners
        .child()
        .map(Child::meta)
        .filter(
            set -> Stream.of(Keys.RESTORE, Keys.RESEED).anyMatch(set.annotations()::containsKey))
        .isPresent();
  }

  public Optional<Claim> claim(String name) {
    return Optional.ofNullable(claims.get(name));
  }

  public Optional<Volume> volume(String name) {
    return volumes.map(read -> read.get(name));
  }

  public Optional<Pod> pod(String name) {
    return pods.stream().filter(pod -> pod.name().equals(name)).findFirst();
  }

  /**
   * The pods but that one which have a node and name the claim. Even one that has finished keeps it
   * from going.
   */
  public List<Pod> otherUsers(String claim, String own) {
    return pods.stream()
        .filter(
            pod -> !pod.name().equals(own) && !pod.node().isEmpty() && pod.claims().contains(claim))
        .toList();
  }

  /** Whether another set wants a pod on that claim. */
  public boolean wantedElsewhere(String claim) {
    StatefulSet set = otherSets.get(claim);
    return set != null && set.wants(Integer.parseInt(claim.substring(claim.lastIndexOf('-') + 1)));
  }

  /** With no name, the class that the server would fill in. */
  public Optional<StorageClass> storageClass(Optional<String> name) {
    return classes.stream()
        .filter(each -> name.map(each.meta().name()::equals).orElseGet(each::isDefault))
        .max(Comparator.comparing(each -> each.meta().created()));
  }
}
