package dev.refloat.plan.admission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.json.Json;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Footprint;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.render.ClaimTemplates;
import dev.refloat.render.DryRunObjects;
import dev.refloat.render.Replacing;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Rule 3: asks the server by dry run before acting.
 *
 * <p>Each check returns what stands in the way: the dry run that is still to be made, or the
 * server's refusal as a stalled decision. It returns nothing if the way is clear.
 */
public final class Admission {
  // The server gives a pod's token volume a new name each time, which would change the message.
  private static final Pattern TOKEN_VOLUME = Pattern.compile("kube-api-access-[a-z0-9]{5}");

  private final PlanInput input;
  private final Workload workload;

  public Admission(PlanInput input, Workload workload) {
    this.input = input;
    this.workload = workload;
  }

  public Optional<Decision> ofOptions() {
    return workload.options().unknownFields().stream()
        .findFirst()
        .map(field -> Decision.await(specRefused("unknown field \"" + field + "\"")));
  }

  public Optional<Decision> ofChild(Step.Trial trial) {
    JsonNode child =
        trial instanceof Step.TryUpdate update ? update.child() : ((Step.TryCreate) trial).object();
    return SizeLimits.ofChild(input, child)
        .or(() -> check(trial, refusal -> false, this::specRefused));
  }

  /** For a child that will take the place, and so the quota, of the live one. */
  public Optional<Decision> ofReplacement(JsonNode replacement) {
    return SizeLimits.ofChild(input, replacement)
        .or(() -> check(new Step.TryCreate(replacement), QuotaFit::childFits, this::specRefused));
  }

  public Optional<Decision> ofDeletion(Step.Trial trial, String what) {
    return check(
        trial,
        refusal -> false,
        words ->
            Reason.WriteRefused.saying(
                what
                    + " must be deleted, which would be refused: "
                    + words
                    + ". Nothing was changed. Allow Refloat to delete it."));
  }

  /** For any other step. */
  public Optional<Decision> of(Step step, Function<String, Standing> hold) {
    return check(new Step.Try(step), refusal -> false, hold);
  }

  /** For a pod of the changed child, in place of the first one that a rollout would take. */
  public Optional<Decision> ofPodOf(Child live, JsonNode changed) {
    Snapshot snapshot = input.snapshot();
    return ofPod(
        changed,
        snapshot.podsOf(live).stream()
            .max(Comparator.comparing(pod -> snapshot.ordinal(pod.name()).orElse(0))));
  }

  /** The child as the server would store it; call once its trial has passed. */
  public JsonNode admitted(Step.Trial trial) {
    if (input.answers().get(trial) instanceof Answer.Accepted accepted) {
      return accepted.object();
    }
    throw new IllegalStateException("the dry run has not passed");
  }

  /** For a pod made from the child's template, which would take the place of {@code old}. */
  public Optional<Decision> ofPod(JsonNode child, Optional<Pod> old) {
    if (!workload.options().checkPodAdmission()) {
      return Optional.empty();
    }
    Kind kind = workload.kind();
    String name =
        old.filter(pod -> kind == Kind.STATEFUL_SET)
            .map(Pod::name)
            .orElse(DryRunObjects.firstPodName(kind, child));
    JsonNode pod =
        DryRunObjects.pod(
            kind,
            child,
            name,
            input.snapshot().child().map(Child::uid).orElse(workload.meta().uid()));
    return check(
        new Step.TryCreate(pod),
        refusal ->
            (refusal.byQuota() && hasNoPods(child))
                || QuotaFit.podFits(refusal, Footprint.of(pod), old.map(Pod::footprint)),
        words ->
            Reason.PodRefused.saying(
                "Pods of "
                    + input.title()
                    + " would be refused: "
                    + words
                    + ". Nothing was changed. "
                    + podAdvice(words)));
  }

  /** For the first pod's claims. One that exists already needs no quota. */
  public Optional<Decision> ofClaims(JsonNode child, JsonNode templates) {
    return ofClaims(
        child,
        templates,
        DryRunObjects.firstPodName(workload.kind(), child),
        "Nothing was changed");
  }

  /** For the claims that a pod will need when it returns. */
  public Optional<Decision> ofMissingClaims(Child set, String pod) {
    List<String> added = Replacing.notedOn(set.meta()).added();
    return ofClaims(
        set.object(),
        Json.array(
            Json.items(set.spec().path("volumeClaimTemplates")).stream()
                .filter(template -> added.contains(ClaimTemplates.name(template)))
                .toList()),
        pod,
        "Pod " + pod + " is left as it is");
  }

  private Optional<Decision> ofClaims(
      JsonNode child, JsonNode templates, String pod, String outcome) {
    for (JsonNode template : Json.items(templates)) {
      JsonNode claim = DryRunObjects.claim(child, template, pod);
      String name = claim.at("/metadata/name").asText();
      boolean exists = input.snapshot().hasClaim(name);
      Optional<Decision> obstacle =
          check(
              new Step.TryCreate(claim),
              refusal -> refusal.byQuota() && (exists || hasNoPods(child)),
              words ->
                  Reason.ClaimRefused.saying(
                      "Claim "
                          + name
                          + " of "
                          + input.title()
                          + " would be refused: "
                          + words
                          + ". "
                          + outcome
                          + ". Correct spec.volumeClaimTemplates or remove the cause."));
      if (obstacle.isPresent()) {
        return obstacle;
      }
    }
    return Optional.empty();
  }

  private Optional<Decision> check(
      Step.Trial trial, Predicate<Answer.Refused> harmless, Function<String, Standing> hold) {
    if (!input.answers().containsKey(trial)) {
      return Optional.of(Decision.ask(trial));
    }
    return input
        .refusal(trial)
        .filter(harmless.negate())
        .map(
            refusal ->
                TOKEN_VOLUME.matcher(Text.clause(refusal.words())).replaceAll("kube-api-access"))
        .map(words -> Decision.await(hold.apply(words)));
  }

  private static boolean hasNoPods(JsonNode child) {
    return child.at("/spec/replicas").asInt() == 0;
  }

  private Standing specRefused(String words) {
    return Reason.SpecRefused.saying(
        input.title()
            + " would be refused: "
            + words
            + ". Nothing was changed. Correct the resource or remove the cause.");
  }

  private String podAdvice(String words) {
    if (words.contains("no PriorityClass with name")) {
      boolean ours = !workload.options().priorityClassName().isEmpty();
      return "Create the class or correct "
          + (ours ? "spec" : "spec.template.spec")
          + ".priorityClassName.";
    }
    if (words.contains("exceeded quota: ")) {
      return "Raise the quota or ask for less.";
    }
    if (input.snapshot().unmanaged()) {
      return "Correct spec.template or remove the cause. If only Kubernetes' controllers may create"
          + " pods here, delete the stuck pod yourself.";
    }
    return "Correct spec.template or remove the cause. If only Kubernetes' controllers may create"
        + " pods here, set spec.checkPodAdmission to false.";
  }
}
