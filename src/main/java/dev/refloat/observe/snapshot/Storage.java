package dev.refloat.observe.snapshot;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What was read for a set whose data moves.
 *
 * @param copyImage empty if the operator has none; absent for a user's command, which cannot know
 * @param namespaceDeleting read only while there is a record
 * @param claims the record's, and the sources and targets of {@code copyFrom}, by name
 * @param volumes the record's, by name; absent without the right to read them
 * @param pods of the whole namespace: the set's own by their names, and those that name one of
 *     these claims. While a copy runs, only the record's.
 * @param wantedElsewhere of these claims, those for which another set wants a pod
 */
public record Storage(
    Optional<String> copyImage,
    Optional<MigrationRecord> record,
    boolean namespaceDeleting,
    Map<String, Claim> claims,
    Optional<Map<String, Volume>> volumes,
    List<CopyRun> copies,
    List<Pod> pods,
    List<String> retired,
    Set<String> wantedElsewhere) {
  public static final Storage NONE =
      new Storage(
          Optional.empty(),
          Optional.empty(),
          false,
          Map.of(),
          Optional.of(Map.of()),
          List.of(),
          List.of(),
          List.of(),
          Set.of());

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
}
