package dev.refloat.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Workload;
import dev.refloat.cli.adoption.Adopting;
import dev.refloat.cli.preview.ChangePreview;
import dev.refloat.cli.preview.ChangePreviewer;
import dev.refloat.cli.preview.DroppedGuards;
import dev.refloat.cli.switches.Switches;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.Observer;
import dev.refloat.json.BoundedTree;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.Features;
import dev.refloat.operator.execute.ActionExecutor;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Says what applying a resource would do, by the operator's own planner and dry runs. */
public final class Preview {
  private static final int TRIES = 5;

  private final Api api;
  private final List<JsonNode> alongside;
  private final NewChecks newChecks;

  /** The other objects are those that will be applied together with the resource. */
  public Preview(Api api, List<JsonNode> alongside, NewChecks.Prober prober) {
    this.api = new DryRunApi(api);
    this.newChecks = new NewChecks(this.api, prober);
    this.alongside = alongside;
  }

  public ChangePreview of(Kind kind, String namespace, JsonNode manifest) {
    return retrying(() -> once(kind, namespace, manifest));
  }

  private static ChangePreview retrying(Supplier<ChangePreview> preview) {
    for (int tries = 1; ; tries++) {
      try {
        return preview.get();
      } catch (ApiException e) {
        // A status that was written meanwhile is enough to outdate a dry run.
        if (e.code() != 409 || tries == TRIES) {
          throw e;
        }
      }
    }
  }

  private ChangePreview once(Kind kind, String namespace, JsonNode manifest) {
    String name = Meta.of(manifest).name();
    Optional<JsonNode> live = api.find(ApiType.resource(kind), namespace, name);
    JsonNode stored;
    try {
      stored = Switches.tryResource(api, kind, namespace, live, manifest);
    } catch (ApiException e) {
      if (e.code() == 404 && e.words().startsWith("namespaces ")) {
        return comesAlong("Namespace", namespace)
            ? ChangePreview.nothing(ChangePreview.Outcome.created, "")
                .warning(
                    "Nothing was checked, since namespace " + namespace + " does not exist yet.")
            : ChangePreview.nothing(ChangePreview.Outcome.refused, e.words());
      }
      if (e.code() == 404) {
        throw new IllegalStateException(Resources.NOT_INSTALLED, e);
      }
      if (!e.refused()) {
        throw e;
      }
      return ChangePreview.nothing(ChangePreview.Outcome.refused, e.words());
    }
    Optional<String> cut = BoundedTree.cutOf(stored);
    if (cut.isPresent()) {
      return ChangePreview.nothing(
          ChangePreview.Outcome.held, Reason.SpecRefused + ": It " + cut.get() + ".");
    }
    Optional<String> danger =
        api.find(ApiType.child(kind), namespace, name)
            .filter(child -> !Meta.of(child).labels().containsKey(Keys.MANAGED))
            .flatMap(Adopting::danger);
    if (danger.isPresent()) {
      return ChangePreview.nothing(ChangePreview.Outcome.unguarded, danger.get());
    }
    ChangePreview preview = withConfig(kind, stored);
    if (live.isPresent()) {
      Workload before = Workload.of(kind, live.get());
      Workload after = Workload.of(kind, stored);
      preview =
          preview
              .adding(DroppedGuards.between(before.options(), after.options()))
              .adding(newChecks.warnings(before, after));
    }
    return preview;
  }

  /** For a resource that stays as it is, while a ConfigMap that it lists is applied. */
  public ChangePreview ofUnchanged(Kind kind, String namespace, String name) {
    return retrying(
        () -> withConfig(kind, api.send(Request.get(ApiType.resource(kind).at(namespace, name)))));
  }

  private ChangePreview withConfig(Kind kind, JsonNode stored) {
    return new ConfigPlan(api, alongside).of(kind, stored, resource -> ofWorkload(kind, resource));
  }

  private ChangePreview ofWorkload(Kind kind, JsonNode stored) {
    ChangePreviewer answered = ask(kind, stored);
    Optional<Answer.MissingObject> missing =
        answered.missing().filter(object -> comesAlong(object.kind(), object.name()));
    if (missing.isEmpty()) {
      return answered.preview();
    }
    ObjectNode unchecked = Json.copy(stored);
    unchecked.withObjectProperty("spec").put("checkPodAdmission", false);
    return ask(kind, unchecked)
        .preview()
        .warning(
            "Its pods were not checked, since they need %s %s from these files."
                .formatted(missing.get().kind(), missing.get().name()));
  }

  private ChangePreviewer ask(Kind kind, JsonNode resource) {
    Workload workload = Workload.of(kind, resource);
    RolloutContext context =
        RolloutContext.unrestrained(
            Features.ALL, Observer.forReport(api, Features.ALL).supposing(workload), Instant.now());
    ActionExecutor actor = new ActionExecutor(api, kind, workload.meta().namespace());
    while (true) {
      ChangePreviewer previewer = new ChangePreviewer(context);
      Optional<Action.DryRun> question = previewer.question();
      if (question.isEmpty()) {
        return previewer;
      }
      context = context.with(question.get(), actor.perform(question.get()));
    }
  }

  private boolean comesAlong(String kind, String name) {
    return alongside.stream()
        .anyMatch(
            other ->
                other.path("kind").asText().equalsIgnoreCase(kind)
                    && other.at("/metadata/name").asText().equals(name));
  }
}
