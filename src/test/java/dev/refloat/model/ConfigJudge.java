package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Judges the copies of {@link ConfigMaps#SOURCE} against the model's true state, with none of the
 * planner's code. {@link ReleaseJudge} and {@link DeploymentWorld} judge how far each gets.
 */
public final class ConfigJudge {
  private final Store store;
  private final Kind kind;
  private final ConfigMaps maps;
  private final Map<String, JsonNode> contents = new HashMap<>();
  private final Set<String> deletedByUser = new HashSet<>();
  private boolean wasReady = true;

  /** The pods must read copies already. */
  public ConfigJudge(Store store, Kind kind) {
    this.store = store;
    this.kind = kind;
    this.maps = new ConfigMaps(store);
  }

  /** The copy that has what the source has now, which Refloat can make again. */
  public void deleteLatestCopy() {
    store
        .get(ApiType.CONFIG_MAP, ConfigMaps.SOURCE)
        .ifPresent(
            source ->
                maps.copies().stream()
                    .filter(
                        name ->
                            store
                                .get(ApiType.CONFIG_MAP, name)
                                .orElseThrow()
                                .path("data")
                                .equals(source.path("data")))
                    .forEach(
                        name -> {
                          deletedByUser.add(name);
                          maps.delete(name);
                        }));
  }

  /** How many different copies there have been. */
  public int copiesSeen() {
    return contents.size();
  }

  /** Call it after each write of the operator. */
  public void look() {
    for (String name : maps.copies()) {
      ObjectNode copy = store.get(ApiType.CONFIG_MAP, name).orElseThrow();
      assertThat(copy.path("data"))
          .as("the content of %s", name)
          .isEqualTo(contents.computeIfAbsent(name, any -> copy.path("data")));
      assertThat(copy.path("immutable").asBoolean()).as("%s is immutable", name).isTrue();
      assertThat(Fields.owners(copy)).as("the owners of %s", name).isEmpty();
      deletedByUser.remove(name);
    }
    store
        .get(ApiType.child(kind), "db")
        .ifPresent(
            child ->
                assertThat(ConfigMaps.namedBy(child))
                    .as("what the template reads")
                    .doesNotContain(ConfigMaps.SOURCE));
    assertThat(
            named().stream()
                .filter(name -> !name.equals(ConfigMaps.SOURCE) && !deletedByUser.contains(name)))
        .as("the copies that are named")
        .allMatch(maps.copies()::contains);
    boolean ready =
        store
            .get(ApiType.resource(kind), "db")
            .filter(resource -> resource.at("/status/conditions/0/status").asText().equals("True"))
            .isPresent();
    boolean begins = ready && !wasReady;
    wasReady = ready;
    if (begins) {
      requirePodsOnTheSource();
    }
  }

  /** Also for a pass whose watches have told it everything. */
  public void requirePodsOnTheSource() {
    store
        .get(ApiType.CONFIG_MAP, ConfigMaps.SOURCE)
        .ifPresent(
            source ->
                assertThat(
                        store.pods().stream()
                            .filter(
                                pod ->
                                    !Fields.deleting(pod)
                                        && !Application.isHelper(pod)
                                        && !Fields.controller(pod).isEmpty())
                            .flatMap(pod -> ConfigMaps.namedBy(pod).stream()))
                    .as("what the pods read, when status says Ready")
                    .allMatch(name -> source.path("data").equals(contents.get(name))));
  }

  public void requireNoneLeftOver() {
    look();
    assertThat(maps.copies()).as("the copies at rest").allMatch(named()::contains);
  }

  /** By any object, by the last good template in status, or by the note of a rollback. */
  private Set<String> named() {
    Set<String> named = new TreeSet<>();
    store.all().forEach(object -> named.addAll(ConfigMaps.namedBy(object)));
    Stream.concat(
            store.get(ApiType.resource(kind), "db").stream()
                .map(resource -> resource.at("/status/tracking/fallback")),
            store.get(ApiType.child(kind), "db").stream()
                .map(child -> child.at("/metadata/annotations").path("refloat.dev/fallback")))
        .forEach(note -> named.addAll(ConfigMaps.namedBy(Json.parse(note.asText("{}")))));
    return named;
  }
}
