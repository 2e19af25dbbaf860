package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.kube.ApiType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Judges the end of every pod against the model's true state, whoever takes it. The controller of
 * an open set is excused only for trouble that the operator has had no chance to see.
 */
public final class PodEndings {
  /** In order. */
  public final List<String> ended = new ArrayList<>();

  /** Whether something went wrong since the operator last had a whole look. */
  public boolean unseenTrouble;

  /** The UIDs of the pods that began to crash in this pass, so perhaps after they were read. */
  final Set<String> newCrashes = new HashSet<>();

  /** A further judge of the pods that the operator takes. */
  public Consumer<JsonNode> alsoJudge = pod -> {};

  /** A further judge of the pods that the controller creates. */
  public Consumer<JsonNode> alsoJudgeCreation = pod -> {};

  /** A further judge of the pods that a scale-down removes. */
  public Consumer<JsonNode> alsoJudgeSurplus = pod -> {};

  /** Hears of each pod that Kubernetes is about to delete because its node has failed. */
  Consumer<JsonNode> goesWithNode = pod -> {};

  private final Store store;
  private final Disruptions disruptions;
  final GapRules gap;

  public final ReturningPods returning;

  PodEndings(Store store) {
    this.store = store;
    this.disruptions = new Disruptions(store);
    this.gap = new GapRules(store);
    this.returning = new ReturningPods(store);
  }

  void byController(JsonNode pod) {
    JsonNode set = set();
    note(pod, set);
    if (Fields.surplus(pod, set)) {
      alsoJudgeSurplus.accept(pod);
      return;
    }
    assertThat(Fields.annotated(set, "gate") && !store.templateEditedByHand)
        .as("the controller took %s of a closed set", Fields.name(pod))
        .isFalse();
    if (!unseenTrouble) {
      judge(pod, set, "the controller");
    }
  }

  /** In the gap of a recreate, the set is the one that was last there. */
  void byOperator(JsonNode pod, JsonNode set, boolean evicted) {
    note(pod, set);
    judge(pod, set, "Refloat");
    alsoJudge.accept(pod);
    if (Fields.healthy(pod) && !evicted && !Fields.annotated(set, "promoted")) {
      List<ObjectNode> budgets = store.all(ApiType.BUDGET);
      assertThat(budgets.size() > 1 || budgets.stream().anyMatch(disruptions::neverAllows))
          .as("a cause to delete %s and not evict it", Fields.name(pod))
          .isTrue();
    }
  }

  void lost(JsonNode pod) {
    gap.lost(pod);
    gap.edited();
    store
        .get(Store.SET, "db")
        .ifPresent(
            set -> {
              ended.add(Fields.name(pod));
              returning.ends(pod, set, true);
            });
    unseenTrouble = true;
  }

  void returns(JsonNode pod, JsonNode set) {
    gap.returns(pod);
    returning.returns(pod, set);
    alsoJudgeCreation.accept(pod);
  }

  private void note(JsonNode pod, JsonNode set) {
    ended.add(Fields.name(pod));
    returning.ends(pod, set, false);
  }

  private void judge(JsonNode pod, JsonNode set, String who) {
    String took = who + " took " + Fields.name(pod);
    assertThat(Fields.claims(pod))
        .as("%s, whose claim goes with it", took)
        .noneMatch(claim -> store.get(ApiType.CLAIM, claim).filter(Fields::deleting).isPresent());
    assertThat(store.lostNodes)
        .as("%s on a lost node", took)
        .doesNotContain(pod.at("/spec/nodeName").asText());
    if (Fields.annotated(set, "promoted")) {
      return;
    }
    assertThat(
            store
                    .get(Store.RESOURCE, "db")
                    .filter(resource -> Fields.annotated(resource, "paused"))
                    .isPresent()
                && store.get(Store.SET, "db").isPresent())
        .as("%s in a pause", took)
        .isFalse();
    if (!Fields.healthy(pod)) {
      return;
    }
    checkNodeToReturnTo(pod, set, took);
    JsonNode asked = Fields.asked(set);
    assertThat(Fields.index(pod, set))
        .as("%s, below the partition", took)
        .isGreaterThanOrEqualTo(Fields.isToBeReseeded(pod, set) ? 0 : Fields.partition(asked));
    List<ObjectNode> wanted =
        store.pods().stream().filter(other -> !Fields.surplus(other, set)).toList();
    assertThat(Fields.replicas(set) - wanted.stream().filter(Fields::healthy).count())
        .as("pods that were down when %s", took)
        .isLessThan(Fields.rolling(asked).path("maxUnavailable").asInt(1));
    assertThat(wanted)
        .as("%s while a new one fails", took)
        .noneMatch(
            other ->
                !newCrashes.contains(Fields.uid(other))
                    && Fields.crashes(other)
                    && Fields.revision(other).equals(Fields.revisionOf(set)));
    assertThat(store.all(ApiType.BUDGET))
        .as("%s against a budget", took)
        .noneMatch(budget -> disruptions.allowed(budget) <= 0 && !disruptions.neverAllows(budget));
  }

  /** On the volumes that it has, and if it is held for a move, on their copies too. */
  private void checkNodeToReturnTo(JsonNode pod, JsonNode set, String took) {
    List<String> own =
        set.at("/spec/volumeClaimTemplates")
            .valueStream()
            .map(template -> Fields.name(template) + "-" + Fields.name(pod))
            .toList();
    List<String> copies =
        store.all(ApiType.CLAIM).stream()
            .filter(claim -> !Fields.deleting(claim) && Fields.hasFinalizer(pod, "migration"))
            .map(Fields::name)
            .filter(name -> name.contains(Fields.name(pod) + "-next"))
            .toList();
    assertThat(List.of(own, copies))
        .as("%s, which has no node to return to", took)
        .allMatch(claims -> new Nodes(store).couldTake(set.at("/spec/template"), claims));
  }

  private JsonNode set() {
    return store.get(Store.SET, "db").orElseThrow();
  }
}
