package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.fixture.Spec;
import java.util.List;
import java.util.Random;

/** What a user does to a workload: each row of the table of changes, mistakes, and reverts. */
enum Edit {
  IMAGE,
  REPLICAS,
  REPLICAS_UNSET,
  STRATEGY,
  ROLLOUT,
  RECOVERY_STRATEGY,
  CLAIM_LABELS,
  POLICY,
  GROWTH,
  ATTRIBUTES_CLASS,
  SHRINK,
  CLASS_AND_ACCESS,
  CLAIM_ADDED,
  CLAIM_REMOVED,
  CLAIM_RENAMED,
  SERVICE,
  SELECTOR_KEY,
  SELECTOR_VALUE,
  /** One of several in a row, each as soon as the last one's new child is there. */
  QUICK_RECREATE,
  /** Made in the gap of another edit's recreate, which it withdraws. */
  IN_GAP,
  REVERT,
  BAD_IMAGE,
  BAD_PRIORITY_CLASS,
  BAD_SPEC,
  BAD_CLAIM_REMOVAL,
  BAD_GROWTH;

  private static final List<String> SET_STRATEGIES =
      List.of(
          "{rollingUpdate: {partition: 0}}",
          "{rollingUpdate: {maxUnavailable: 2}}",
          "{type: RollingUpdate}",
          "{rollingUpdate: {partition: 2}}",
          "{type: OnDelete}");
  private static final List<String> DEPLOYMENT_STRATEGIES =
      List.of(
          "{rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}",
          "{rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}",
          "{rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}",
          "{type: Recreate}");

  boolean isMistake() {
    return name().startsWith("BAD_");
  }

  boolean suits(Spec spec) {
    boolean set = isSet(spec);
    boolean growable = set && !claim(spec).path("storageClassName").asText().equals("fixed");
    boolean extraClaim = at(spec, "/volumeClaimTemplates").size() > 1;
    // Such a set keeps its count, so that no claim is ever deleted by the user's own wish.
    boolean scalingDeletesClaims =
        at(spec, "/persistentVolumeClaimRetentionPolicy/whenScaled").asText().equals("Delete");
    return switch (this) {
      case IMAGE, STRATEGY, SELECTOR_KEY, SELECTOR_VALUE, QUICK_RECREATE, IN_GAP, REVERT -> true;
      case BAD_IMAGE, BAD_PRIORITY_CLASS, BAD_SPEC -> true;
      case REPLICAS -> !scalingDeletesClaims;
      case REPLICAS_UNSET -> scalingDeletesClaims;
      case RECOVERY_STRATEGY, CLAIM_LABELS, POLICY, ATTRIBUTES_CLASS, SERVICE -> set;
      case ROLLOUT, BAD_CLAIM_REMOVAL -> set;
      case GROWTH, CLASS_AND_ACCESS -> growable;
      case SHRINK -> growable && gibibytes(spec) > 1;
      case BAD_GROWTH -> set && !growable;
      case CLAIM_ADDED -> set && !extraClaim;
      case CLAIM_REMOVED, CLAIM_RENAMED -> extraClaim;
    };
  }

  Spec apply(Spec spec, Random random) {
    String extraClaim = at(spec, "/volumeClaimTemplates/1/metadata/name").asText();
    return switch (this) {
      case IMAGE -> spec.image(oneOf(random, "app:v", "app:slow-1-v") + random.nextInt(1000));
      case REPLICAS -> spec.replicas(1 + (at(spec, "/replicas").asInt() + random.nextInt(3)) % 4);
      case REPLICAS_UNSET -> spec.spec("replicas: " + (at(spec, "/replicas").isInt() ? null : 3));
      case STRATEGY -> strategy(spec, random);
      case ROLLOUT -> spec.spec("rollout: " + (at(spec, "/rollout").isObject() ? null : "{}"));
      case RECOVERY_STRATEGY ->
          spec.spec(
              "recovery: {strategy: %s}"
                  .formatted(other(at(spec, "/recovery/strategy"), "ReplacePod", "RecreateSet")));
      case CLAIM_LABELS -> spec.claim("metadata: {labels: {team: t" + random.nextInt(1000) + "}}");
      case POLICY ->
          spec.policy(other(at(spec, "/podManagementPolicy"), "Parallel", "OrderedReady"));
      case GROWTH, BAD_GROWTH -> spec.size((gibibytes(spec) + 1) + "Gi");
      case SHRINK -> spec.size((gibibytes(spec) - 1) + "Gi");
      case ATTRIBUTES_CLASS ->
          spec.claim(
              "spec: {volumeAttributesClassName: %s}"
                  .formatted(other(claim(spec).path("volumeAttributesClassName"), "fast", "slow")));
      case CLASS_AND_ACCESS ->
          spec.claim(
              "spec: {storageClassName: %s, accessModes: [%s]}"
                  .formatted(
                      other(claim(spec).path("storageClassName"), "offline", "standard"),
                      oneOf(random, "ReadWriteOnce", "ReadWriteMany")));
      case CLAIM_ADDED -> spec.plusClaim(oneOf(random, "logs", "cache"));
      case CLAIM_REMOVED -> spec.minusClaim(extraClaim);
      case CLAIM_RENAMED ->
          spec.minusClaim(extraClaim).plusClaim(extraClaim.equals("logs") ? "cache" : "logs");
      case SERVICE -> spec.spec("serviceName: s" + random.nextInt(1000));
      case SELECTOR_KEY -> toggleZone(spec, random.nextBoolean());
      case SELECTOR_VALUE ->
          selecting(spec, "tier: " + other(at(spec, "/selector/matchLabels/tier"), "a", "b"));
      case QUICK_RECREATE -> isSet(spec) ? POLICY.apply(spec, random) : toggleZone(spec, false);
      case IN_GAP -> random.nextBoolean() ? spec : STRATEGY.apply(spec, random);
      case BAD_IMAGE ->
          spec.image(oneOf(random, Spec.UNPULLABLE, Spec.CRASHING, Spec.NEVER_READY))
              .spec("progressDeadlineSeconds: 5");
      case BAD_PRIORITY_CLASS -> spec.pod("priorityClassName: absent");
      case BAD_SPEC -> spec.image("");
      case BAD_CLAIM_REMOVAL -> spec.minusClaim("data");
      case REVERT -> throw new IllegalArgumentException("only the script knows the earlier spec");
    };
  }

  /** A recreate that would cost every pod, if it were not withdrawn. */
  static Spec toWithdraw(Spec spec) {
    Spec recreated = QUICK_RECREATE.apply(spec, new Random(0)).image("app:withdrawn");
    return REPLICAS.suits(spec) ? recreated.replicas(1) : recreated;
  }

  private static Spec strategy(Spec spec, Random random) {
    String field = isSet(spec) ? "updateStrategy: " : "strategy: ";
    List<String> choices = isSet(spec) ? SET_STRATEGIES : DEPLOYMENT_STRATEGIES;
    return spec.spec(field + "null").spec(field + choices.get(random.nextInt(choices.size())));
  }

  private static Spec toggleZone(Spec spec, boolean dropFromTemplateToo) {
    if (!at(spec, "/selector/matchLabels").has("zone")) {
      return selecting(spec, "zone: a");
    }
    return dropFromTemplateToo
        ? selecting(spec, "zone: null")
        : spec.spec("selector: {matchLabels: {zone: null}}");
  }

  static Spec selecting(Spec spec, String labels) {
    return spec.spec(
        "{selector: {matchLabels: {%1$s}}, template: {metadata: {labels: {%1$s}}}}"
            .formatted(labels));
  }

  private static boolean isSet(Spec spec) {
    return spec.kind() == Kind.STATEFUL_SET;
  }

  private static JsonNode at(Spec spec, String pointer) {
    return spec.object().at("/spec" + pointer);
  }

  private static JsonNode claim(Spec spec) {
    return at(spec, "/volumeClaimTemplates/0/spec");
  }

  private static int gibibytes(Spec spec) {
    return Integer.parseInt(
        claim(spec).at("/resources/requests/storage").asText().replace("Gi", ""));
  }

  private static String other(JsonNode current, String first, String second) {
    return current.asText().equals(first) ? second : first;
  }

  private static String oneOf(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
