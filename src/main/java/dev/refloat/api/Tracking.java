package dev.refloat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Refloat remembers in a resource's status. Losing it costs no pod: it only restarts clocks.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Tracking(
    @JsonPropertyDescription(
            "What the server made of Refloat's last write; a difference is a hand edit.")
        @Nullable Baseline baseline,
    @JsonPropertyDescription("The latest change of a StatefulSet's template.")
        @Nullable Rollout rollout,
    @JsonPropertyDescription("The latest attempt to free a stuck pod in this rollout.")
        @Nullable Attempt recovery,
    @JsonPropertyDescription("The clock of the rollout's deadline.") @Nullable Clock clock,
    @JsonPropertyDescription("Digest of the last template that was fully available.")
        @Nullable String goodTemplate,
    @JsonPropertyDescription("What was first said of the fault that status names.")
        @Nullable Detail fault,
    @JsonPropertyDescription("How far the latest change has come through spec.rollout.")
        @Nullable StageTracking stages,
    @JsonPropertyDescription("The latest edit of the workload that was put back.")
        @Nullable Edit edit,
    @JsonPropertyDescription("How the last template that was fully available has fared since.")
        @Nullable Proof proof,
    @JsonPropertyDescription("The workload's replicas, while the resource sets none.")
        @Nullable Integer replicas,
    @JsonPropertyDescription("Whether the post-renderer has given rollout or recovery.")
        @Nullable Boolean hadFields,
    @JsonPropertyDescription(
            "The last good template and any rollback, as JSON, in case the workload is deleted.")
        @Nullable String fallback,
    @JsonPropertyDescription("What the set tells the other sets of its group.")
        @Nullable GroupTurn turn,
    @JsonPropertyDescription("The copies of spec.rollout.configMaps.")
        @Nullable ConfigTracking config,
    @JsonPropertyDescription("The clock of a change of replicas.") @Nullable Scaling scaling,
    @JsonPropertyDescription("The names of the StatefulSet's PVC templates, in case it is deleted.")
        @Nullable List<String> claimTemplates) {
  public static final Tracking NONE = ofRollout(null);

  public static Tracking ofRollout(@Nullable Rollout rollout) {
    return new Tracking(
        null, rollout, null, null, null, null, null, null, null, null, null, null, null, null, null,
        null);
  }

  public Tracking withGood(@Nullable String template, @Nullable Proof its) {
    return new Tracking(
        baseline,
        rollout,
        recovery,
        clock,
        template,
        fault,
        stages,
        edit,
        its,
        replicas,
        hadFields,
        fallback,
        turn,
        config,
        scaling,
        claimTemplates);
  }

  /** Whether the set waits for nothing but another set of its group. No deadline runs then. */
  public boolean waitsForGroup() {
    return turn != null && turn.onlyWaits();
  }

  /** The template to go back to: the last that was fully available, unless it then crashed. */
  public Optional<Template> wayBack() {
    return proof != null && proof.crashed()
        ? Optional.ofNullable(proof.earlier())
        : Optional.ofNullable(goodTemplate)
            .map(asked -> new Template(asked, proof == null ? "" : proof.stored()));
  }

  /**
   * This tracking, as if the last good template had not crashed. All pods have had that template,
   * so only a rollback may give them an older one.
   */
  public Tracking ignoringCrash() {
    return proof != null && proof.crashed() && !proof.rolledBack()
        ? withGood(goodTemplate, proof.withCrash(false, false))
        : this;
  }

  /** Whether that is the template to go back to, in this spelling or another. */
  public boolean isGood(Template template) {
    return wayBack().filter(template::sameAs).isPresent();
  }

  /** Whether the template with that digest is good, or was until a later one took its place. */
  public boolean wasGood(String asked) {
    return goodSoFar().contains(asked);
  }

  /** The digests of the good templates as the resource had them, newest first. */
  public List<String> goodSoFar() {
    return Stream.concat(
            wayBack().map(Template::asked).stream(),
            proof == null
                ? Stream.empty()
                : Stream.concat(
                    Stream.ofNullable(proof.earlier()).map(Template::asked),
                    proof.older().stream()))
        .distinct()
        .toList();
  }

  /** Whether a release has reached a pod, also one that a scale-down has removed since. */
  public boolean releaseHasBegun() {
    return proof != null && proof.releaseHasBegun();
  }

  /** Whether the pods are being checked again after a revert. */
  public boolean rechecksPods() {
    return stages != null && stages.rechecks();
  }

  /** The digests of one template. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Template(
      @JsonPropertyDescription("As the resource had it.") String asked,
      @JsonPropertyDescription("As the server stored it.") String stored) {
    /** Whether both are one template, in any spelling. An empty digest is not known. */
    public boolean sameAs(Template other) {
      return (!asked.isEmpty() && asked.equals(other.asked))
          || (!stored.isEmpty() && stored.equals(other.stored));
    }
  }

  /** A template loses its standing if a container exits in its first minute. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Proof(
      @JsonPropertyDescription("Digest of the template as the server stored it.") String stored,
      @JsonPropertyDescription("Its ControllerRevision or ReplicaSet.") String revision,
      @JsonPropertyDescription("When its first minute began; absent if that no longer matters.")
          @Nullable String since,
      @JsonPropertyDescription(
              "Whether a container exited in that minute, and it has not run for a minute since.")
          boolean crashed,
      @JsonPropertyDescription("Whether the workload has gone back from it since it crashed.")
          @JsonInclude(JsonInclude.Include.NON_DEFAULT)
          boolean rolledBack,
      @JsonPropertyDescription("Whether a pod has had an unproven template since all had this one.")
          @JsonInclude(JsonInclude.Include.NON_DEFAULT)
          boolean releaseHasBegun,
      @JsonPropertyDescription(
              "The template that crashed, as JSON, in case the StatefulSet or Deployment is"
                  + " deleted.")
          @Nullable String copy,
      @JsonPropertyDescription("The good template before it.") @Nullable Template earlier,
      @JsonPropertyDescription("Digests of the good templates before it, for undo.")
          @JsonInclude(JsonInclude.Include.NON_EMPTY)
          List<String> older) {
    public Proof {
      older = List.copyOf(requireNonNullElse(older, List.of()));
    }

    public Proof withCrash(boolean hasCrashed, boolean isRolledBack) {
      return new Proof(
          stored, revision, since, hasCrashed, isRolledBack, releaseHasBegun, copy, earlier, older);
    }

    /** Once it has run for a minute after a crash. */
    public Proof steady() {
      return new Proof(stored, revision, null, false, false, releaseHasBegun, null, earlier, older);
    }

    public Proof withCopy(@Nullable String template) {
      return new Proof(
          stored, revision, since, crashed, rolledBack, releaseHasBegun, template, earlier, older);
    }

    public Proof withReleaseBegun(boolean isSo) {
      return new Proof(stored, revision, since, crashed, rolledBack, isSo, copy, earlier, older);
    }
  }

  /** Digests of the child's values at the fields that the resource sets. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Baseline(
      @JsonPropertyDescription("Digest of the workload's UID and of what was asked for.")
          String write,
      @JsonPropertyDescription("Digest of the pod template.") String template,
      @JsonPropertyDescription("Digest of the other fields.") String settings) {}

  /** When an update revision was first seen. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Rollout(
      @JsonPropertyDescription("The update revision.") String revision,
      @JsonPropertyDescription("When it was first seen.") String since) {}

  /** How far a rollout has come, and since when. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Clock(
      @JsonPropertyDescription("Digest of the revision and template.") String rollout,
      @JsonPropertyDescription("The most progress seen.") int best,
      @JsonPropertyDescription("The most ordinals seen without a pod on an old template.")
          @Nullable Integer taken,
      @JsonPropertyDescription("The replicas that this was measured against.") int replicas,
      @JsonPropertyDescription("The partition at which the rollout has arrived, if any.")
          @Nullable Integer parkedAt,
      @JsonPropertyDescription("When the most progress was seen; absent while the clock stands.")
          @Nullable String since,
      @JsonPropertyDescription("Whether all pods have been available on it.") boolean finished,
      @JsonPropertyDescription("The value of spec.releaseDigest, if there is one.")
          @Nullable String release) {}

  /** How far a change of the count has come. Only the first field is set while no clock runs. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Scaling(
      @JsonPropertyDescription("The count before the pods that are being added.") int reached,
      @JsonPropertyDescription("The replicas that the workload is being scaled to.")
          @Nullable Integer to,
      @JsonPropertyDescription("The fewest pods seen left to add or remove.")
          @Nullable Integer left,
      @JsonPropertyDescription("When it last made progress.") @Nullable String since) {}

  /** An edit of the child that status tells of for a while. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Edit(
      @JsonPropertyDescription("What, by whom, and what to do instead.") String words,
      @JsonPropertyDescription("The resource's generation then.") long generation,
      @JsonPropertyDescription("When it was put back.") String at) {}

  /** Recoveries in a row of one pod. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Attempt(
      @JsonPropertyDescription("The pod's name.") String pod,
      @JsonPropertyDescription("How often it was tried.") int count,
      @JsonPropertyDescription("When it was last tried.") String at) {}

  /** The cluster's words for a pod's fault, which vary from try to try. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Detail(
      @JsonPropertyDescription("The pod's name and its fault.") String of,
      @JsonPropertyDescription("The first words that were seen.") String words) {}
}
