package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What must not be there once a tenant's last release, of three pods, has arrived. */
final class Leftovers {
  private static final Set<String> PODS = Set.of("db-0", "db-1", "db-2");

  private Leftovers() {}

  static List<String> of(World world, Spec spec) {
    List<String> found = new ArrayList<>();
    world.store.helpers().forEach(pod -> found.add("the helper pod " + Fields.name(pod)));
    for (ApiType type : List.of(ApiType.POD, ApiType.CLAIM, ApiType.REVISION)) {
      world.store.all(type).stream()
          .filter(
              object ->
                  object.at("/metadata/finalizers").toString().contains("refloat.dev/")
                      || Fields.name(object).endsWith(".refloat"))
          .forEach(object -> found.add("a finalizer on, or the record, " + Fields.name(object)));
    }
    if (spec.object().at("/spec/rollout").has("membership") && !world.app.members.equals(PODS)) {
      found.add("the members " + world.app.members);
    }
    JsonNode asked = spec.object().at("/spec/volumeClaimTemplates/0/spec/storageClassName");
    world.store.all(ApiType.CLAIM).stream()
        .filter(
            claim ->
                PODS.contains(Fields.name(claim).replace("data-", ""))
                    && !claim.at("/spec/storageClassName").equals(asked))
        .forEach(claim -> found.add("the class of " + Fields.name(claim)));
    return found;
  }
}
