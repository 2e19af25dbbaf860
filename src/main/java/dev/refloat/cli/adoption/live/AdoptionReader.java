package dev.refloat.cli.adoption.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cli.adoption.AdoptionState;
import dev.refloat.cli.adoption.AdoptionState.Subject;
import dev.refloat.cli.adoption.AdoptionStep;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.core.read.Observer;
import dev.refloat.core.read.Rights;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.operator.Features;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.UpdateStrategy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads what a route decides on, always afresh. */
public final class AdoptionReader {
  private AdoptionReader() {}

  /** All that has a resource, a record or Refloat's label; with an empty namespace, anywhere. */
  public static List<Subject> managed(Api api, String namespace) {
    Set<Subject> subjects = new LinkedHashSet<>();
    for (Kind kind : Kind.values()) {
      resources(api, kind, namespace).forEach(found -> subjects.add(subject(kind, found)));
      for (JsonNode found : api.list(ApiType.REVISION, namespace, Keys.RECORD + "=" + kind)) {
        subjects.add(subject(kind, RecreateRecord.of(found).plan().old()));
      }
      for (JsonNode found : api.list(ApiType.child(kind), namespace, Keys.MANAGED + "=true")) {
        subjects.add(subject(kind, found));
      }
    }
    return List.copyOf(subjects);
  }

  static AdoptionState of(Api api, Subject subject, List<AdoptionStep> done) {
    String namespace = subject.namespace();
    Kind kind = subject.kind();
    Optional<JsonNode> resource = api.find(ApiType.resource(kind), namespace, subject.name());
    String record = RecreateRecord.name(kind, subject.name());
    // Before and after: a child that was read during a recreate is not the one that stays.
    boolean recreating = api.find(ApiType.REVISION, namespace, record).isPresent();
    Optional<Child> child =
        api.find(ApiType.child(kind), namespace, subject.name())
            .map(found -> Child.of(kind, found));
    return new AdoptionState(
        subject,
        resource,
        recreating || api.find(ApiType.REVISION, namespace, record).isPresent(),
        new Observer(api, Features.ALL).hasFeatureRecord(kind, namespace, subject.name()),
        child,
        api.list(ApiType.AUTOSCALER, namespace, ""),
        child
            .flatMap(Child::asStatefulSet)
            .filter(Child::closed)
            .map(set -> doomedClaims(api, set))
            .orElse(List.of()),
        kind == Kind.STATEFUL_SET ? heldPods(api, subject) : List.of(),
        List.copyOf(done));
  }

  private static List<AdoptionStep.PatchPod> heldPods(Api api, Subject subject) {
    return Features.ALL.all(HoldsPods.class).stream()
        .flatMap(
            holder ->
                Rights.ifAllowed(() -> api.list(ApiType.POD, subject.namespace(), holder.label()))
                    .orElse(List.of())
                    .stream()
                    .map(Meta::of)
                    .filter(pod -> HoldsPods.setOf(pod).equals(subject.name()))
                    .map(
                        pod ->
                            new AdoptionStep.PatchPod(
                                "remove the finalizer "
                                    + holder.label()
                                    + " from pod "
                                    + pod.name(),
                                pod,
                                holder.letGo(pod))))
        .toList();
  }

  private static List<String> doomedClaims(Api api, StatefulSet set) {
    String namespace = set.meta().namespace();
    UpdateStrategy own = set.opened().strategy();
    return api.list(ApiType.POD, namespace, set.selector().toString()).stream()
        .map(Pod::of)
        .filter(
            pod ->
                own.rolling()
                    && pod.meta().controlledBy(set.uid())
                    && !(set.observed() && set.hasUpdateRevision(pod)))
        .filter(
            pod ->
                Long.parseLong(pod.name().substring(pod.name().lastIndexOf('-') + 1))
                        - set.firstOrdinal()
                    >= own.partition())
        .flatMap(pod -> pod.claims().stream())
        .distinct()
        .sorted()
        .filter(
            claim ->
                api.find(ApiType.CLAIM, namespace, claim)
                    .filter(found -> Meta.of(found).deleting())
                    .isPresent())
        .toList();
  }

  private static List<JsonNode> resources(Api api, Kind kind, String namespace) {
    try {
      return api.list(ApiType.resource(kind), namespace, "");
    } catch (ApiException e) {
      // The CRD is gone already, and its children may not be.
      if (e.code() == 404) {
        return List.of();
      }
      throw e;
    }
  }

  private static Subject subject(Kind kind, JsonNode object) {
    Meta meta = Meta.of(object);
    return new Subject(kind, meta.namespace(), meta.name());
  }
}
