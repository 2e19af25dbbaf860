package dev.refloat.crd;

import static dev.refloat.crd.RecordSchema.rule;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.RefloatSpec;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import java.util.stream.IntStream;

/** The native spec, with Refloat's fields, rules and descriptions. */
final class SpecSchema {
  private final ObjectNode spec;

  private SpecSchema(Class<?> nativeSpec) {
    spec = ModelSchema.of(nativeSpec, true);
  }

  static ObjectNode of(Kind kind) {
    SpecSchema schema =
        new SpecSchema(kind == Kind.STATEFUL_SET ? StatefulSetSpec.class : DeploymentSpec.class);
    schema.shared(kind);
    if (kind == Kind.STATEFUL_SET) {
      schema.statefulSet();
    } else {
      schema.deployment();
    }
    return schema.spec;
  }

  private void shared(Kind kind) {
    spec.put("description", "The spec of a " + kind.nativeKind() + ", plus Refloat's own fields.")
        .remove("nullable");
    spec.putArray("required").add("selector").add("template");
    field(
            "selector",
            "Selects the pods. A change recreates the workload, and relabels what it owns.")
        .remove("nullable");
    field("template", "The pod template. Refloat adds nothing to it.").remove("nullable");
    // The scale subresource refuses a null here. Not nullable, it is pruned, though not under
    // server-side apply.
    field("replicas", "The number of pods. If it is unset, whoever scales the workload decides.")
        .put("minimum", 0)
        .put("maximum", 10_000)
        .remove("nullable");
    new RecordSchema(kind).addFields(spec, RefloatSpec.class);
    stepsDoNotGoDown();
  }

  /** This rule is too long for an annotation, whose text must be a constant. */
  private void stepsDoNotGoDown() {
    // With literals, since Kubernetes 1.29 takes isSorted and string functions for too costly.
    ObjectNode steps = at("rollout.steps");
    String indexes = IntStream.range(0, steps.path("maxItems").asInt()).boxed().toList().toString();
    String percent =
        IntStream.rangeClosed(0, 100)
            .mapToObj(share -> "'" + share + "%': " + share)
            .collect(joining(", ", "{", "}"));
    rule(
        steps,
        ("%1$s.all(j, j >= size(self) || %1$s.all(i, i >= j || (type(%3$s) == int ? type(%4$s) !="
                + " int || %3$s <= int(%4$s) : type(%4$s) == int || %2$s[%3$s] <= %2$s[%4$s])))")
            .formatted(indexes, percent, "self[i].replicas", "self[j].replicas"),
        "the replicas of steps must not go down");
  }

  private void statefulSet() {
    RecordSchema.oneOf(
        field(
            "podManagementPolicy",
            "OrderedReady or Parallel. A change recreates the set and restarts no pod."),
        "OrderedReady",
        "Parallel",
        "");
    field(
        "serviceName",
        "The governing Service. A change recreates the set and replaces each pod once.");
    field(
        "volumeClaimTemplates",
        "The PVC templates. Any part may change. Existing PVCs follow in labels, annotations, a"
            + " larger size and the attributes class.");
    strategy(
        "updateStrategy",
        "has(%1$s.partition) && %1$s.partition == 0 && (!has(%1$s.maxUnavailable) ||"
            + " (type(%1$s.maxUnavailable) == int && %1$s.maxUnavailable == 1))");
    field(
        "updateStrategy.rollingUpdate.partition",
        "Pods below this, counted from ordinals.start, keep their revision. 0 by default.");
    field(
        "updateStrategy.rollingUpdate.maxUnavailable",
        "Pods that may be down in a rollout. Where the server drops it, Refloat honours it for a"
            + " Parallel set, and else warns.");
    field("updateStrategy.rollingUpdate.maxSurge", "Always refused: a StatefulSet cannot surge.")
        .put("x-kubernetes-int-or-string", true)
        .put("nullable", true);
    rule(
        at("updateStrategy.rollingUpdate"),
        "!has(self.maxSurge)",
        "a StatefulSet cannot surge: remove maxSurge");
  }

  private void deployment() {
    strategy(
        "strategy",
        "has(%1$s.maxSurge) && has(%1$s.maxUnavailable) && type(%1$s.maxSurge) == string &&"
            + " type(%1$s.maxUnavailable) == string && %1$s.maxSurge == '25%%' &&"
            + " %1$s.maxUnavailable == '25%%'");
    field(
        "strategy.rollingUpdate.maxSurge",
        "Pods above replicas in a rollout: a number or a percentage.");
    field(
        "strategy.rollingUpdate.maxUnavailable",
        "Pods that may be down in a rollout: a number or a percentage.");
    field("rollout", "The stages that a new template passes before the Deployment rolls.");
    rule(
        spec,
        "!has(self.rollout) || !has(self.rollout.steps) || size(self.rollout.steps) == 0 ||"
            + " !has(self.strategy) || !has(self.strategy.type) || self.strategy.type !="
            + " 'Recreate'",
        "rollout.steps run new pods beside the old ones, which the strategy Recreate forbids");
    rule(
        at("strategy.rollingUpdate"),
        "!(" + isZero("self.maxSurge") + " && " + isZero("self.maxUnavailable") + ")",
        "maxSurge and maxUnavailable cannot both be zero");
  }

  /**
   * The server's defaults may stay: adopt copied them into resources, where no apply removes them.
   */
  private void strategy(String name, String isDefault) {
    rule(
        field(name, "How pods are replaced. rollingUpdate without a type means RollingUpdate."),
        "!has(self.rollingUpdate) || !has(self.type) || self.type in ['', 'RollingUpdate'] || ("
            + isDefault.formatted("self.rollingUpdate")
            + ")",
        "rollingUpdate is only for the type RollingUpdate");
  }

  private static String isZero(String field) {
    return "(has(%1$s) && (type(%1$s) == int ? %1$s == 0 : %1$s.matches('^0+%%$')))"
        .formatted(field);
  }

  private ObjectNode at(String path) {
    return spec.withObject("/properties/" + path.replace(".", "/properties/"));
  }

  private ObjectNode field(String path, String description) {
    return at(path).put("description", description);
  }
}
