package dev.refloat.crd;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Options;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import java.util.Arrays;
import java.util.List;

/** The native spec, with Refloat's fields, rules and descriptions. */
final class SpecSchema {
  private static final String DEADLINE =
      "How long a rollout may make no progress before this resource is Stalled. "
          + Options.DEFAULT_DEADLINE_SECONDS
          + " by default.";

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
    field("selector", "Selects the pods. A change relabels what the child owns and recreates it.")
        .remove("nullable");
    field("template", "The pod template. Refloat adds nothing to it.").remove("nullable");
    // The scale subresource refuses a null here. Not nullable, it is pruned, though not under
    // server-side apply.
    field("replicas", "The number of pods. Unset, the count is left to whoever scales the child.")
        .put("minimum", 0)
        .put("maximum", 10_000)
        .remove("nullable");
    own(
        "priorityClassName",
        String.class,
        "The pods' PriorityClass. Wins over the template's; unset or empty renders nothing.");
    object("recovery", "What is done about a rollout that fails.");
    own(
        "recovery.autoRollback",
        Boolean.class,
        "Whether a missed deadline returns the child to the last template that was fully available."
            + " False by default.");
    own(
        "recovery.retry",
        String.class,
        "Any new value tries a template that was rolled back again.");
    own(
        "releaseDigest",
        String.class,
        "Set by the Helm post-renderer, so that each change of the release is a new generation.");
    at("rollout").setAll(RolloutSchema.of(kind));
    object("helperPods", "What trial, check and copy pods are marked with.");
    for (String marks : List.of("labels", "annotations")) {
      field("helperPods." + marks, "Their " + marks + ", as a service mesh or a policy may need.")
          .put("type", "object")
          .put("nullable", true)
          .putObject("additionalProperties")
          .put("type", "string")
          .put("nullable", true);
    }
    own(
        "checkPodAdmission",
        Boolean.class,
        "Whether to ask by dry run if the pods would be admitted. True by default; set false where"
            + " only Kubernetes' controllers may create pods.");
    oneOf(
        own(
            "deletionPolicy",
            String.class,
            "Delete: the child goes with this resource. Orphan: it stays. Unset, Delete for a child"
                + " that Refloat created and Orphan for one that it adopted."),
        (Object[]) Options.DeletionPolicy.values());
  }

  private void statefulSet() {
    oneOf(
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
        "Any part may change. Existing claims follow in labels, annotations, a larger size and the"
            + " attributes class.");
    field(
            "allowClaimRemoval",
            "The claim templates that may be removed or renamed. Their claims are left behind,"
                + " never deleted.")
        .put("type", "array")
        .put("nullable", true)
        .putObject("items")
        .put("type", "string");
    object("storage", "Whether data follows its claim template.");
    object("storage.copy", "How data is copied.");
    own(
        "storage.copy.whileRunning",
        Boolean.class,
        "Whether a first copy is made while the pod runs. True by default; set false for storage"
            + " that refuses a second mount.");
    own(
        "storage.copy.keepOwners",
        Boolean.class,
        "Whether files must keep their owners and modes. True by default; set false for storage"
            + " that refuses chown.");
    oneOf(
        own(
            "storage.migration",
            String.class,
            "Copy: a claim that cannot follow its template in place is replaced by a copy, and its"
                + " volume kept. None by default."),
        "None",
        "Copy");
    field(
            "storage.copyFrom",
            "By claim template, the prefix of the claims PREFIX-ORDINAL that hold its data. Claims"
                + " that do not exist yet are filled from them.")
        .put("type", "object")
        .put("nullable", true)
        .putObject("additionalProperties")
        .put("type", "string")
        .put("nullable", true)
        .put("maxLength", 240)
        .put("pattern", "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$");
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

    own("progressDeadlineSeconds", Integer.class, DEADLINE).put("minimum", 1);
    oneOf(
        own(
            "recovery.strategy",
            String.class,
            "RecreateSet (the default): orphan-delete the set, remove the pod, create the set"
                + " again. ReplacePod: remove the pod alone. None: report only."),
        (Object[]) Options.RecoveryStrategy.values());
    own(
            "recovery.stuckAfterSeconds",
            Integer.class,
            "How long a pod that shows no fault may be unready before it counts as stuck. "
                + Options.DEFAULT_STUCK_AFTER_SECONDS
                + " by default.")
        .put("minimum", 0);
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
    field("progressDeadlineSeconds", DEADLINE);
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

  /** It keeps unknown fields, so that the operator can name a misspelt one. */
  private void object(String path, String description) {
    field(path, description)
        .put("type", "object")
        .put("nullable", true)
        .put(ModelSchema.PRESERVE, true);
  }

  private ObjectNode own(String path, Class<?> type, String description) {
    return field(path, description).setAll(ModelSchema.of(type, true));
  }

  /** A rule and not an enum, which would refuse a null under server-side apply. */
  static void oneOf(ObjectNode field, Object... values) {
    List<String> names = Arrays.stream(values).map(Object::toString).toList();
    rule(
        field,
        names.stream().collect(joining("', '", "self in ['", "']")),
        names.stream()
            .filter(name -> !name.isEmpty())
            .collect(joining(", ", "must be one of ", "")));
  }

  static void rule(ObjectNode schema, String rule, String message) {
    schema
        .withArrayProperty("x-kubernetes-validations")
        .addObject()
        .put("rule", rule)
        .put("message", message);
  }
}
