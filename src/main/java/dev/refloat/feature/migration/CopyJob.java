package dev.refloat.feature.migration;

import static java.util.stream.Collectors.joining;

import dev.refloat.api.HelperPodsSpec;
import dev.refloat.api.Meta;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.StorageSpec;
import dev.refloat.api.Text;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Pace;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Fault;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.MetadataChange;
import dev.refloat.workload.render.PodTemplate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One copy of one pod's claims, from the creation of its copy pod to the verdict.
 *
 * @param last whether nothing writes any more, and the two sides are to be compared
 */
record CopyJob(
    DataMover mover,
    Meta record,
    PodTemplate template,
    String podName,
    List<Pair> pairs,
    boolean last) {
  /** For a volume to come, or an image. */
  private static final Duration TO_START = Duration.ofSeconds(30);

  private static final Duration BETWEEN_TRIES = Duration.ofMinutes(2);

  /**
   * More passes would only take the processor from the copy. Once it ends, the kubelet needs a
   * second to end its pod anyway.
   */
  private static final Pace WHILE_A_FINAL_COPY_RUNS = Pace.steady(Duration.ofMillis(600));

  /** One claim to another. The template names the container. */
  record Pair(String template, Claim source, Claim target) {}

  /** Whether the copy is done, on its way, or has failed. */
  sealed interface State {}

  /** All is copied, and compared if it is the final one. */
  record Done() implements State {}

  /** It is on its way. */
  record Running(MoveStep next) implements State {}

  /** The run is absent if its pod was refused. */
  record Failed(String words, Optional<CopyRun> run) implements State {}

  State outcome(String doing) {
    CopyPod pod = pod();
    Optional<MoveStep> sweep = mover.sweepCopies(Optional.of(pod.name()));
    if (sweep.isPresent()) {
      return new Running(sweep.get());
    }
    if (mover.storage().copies().isEmpty()) {
      return start(pod, doing);
    }
    CopyRun run = mover.storage().copies().get(0);
    if (run.meta().deleting() || run.interrupted()) {
      return new Running(mover.sweepCopies(Optional.empty()).orElseThrow());
    }
    if (run.refusal().isPresent()) {
      return new Failed(
          "node "
              + run.pod().node()
              + " stopped or refused the copy pod ("
              + run.refusal().get()
              + ")",
          Optional.of(run));
    }
    for (Pair pair : pairs) {
      CopyRun.End end = run.ends().get(pair.template());
      if (end != null && end.exitCode() != 0) {
        return afterFailure(pair, end, run);
      }
    }
    if (run.ended()) {
      return new Done();
    }
    if (mover.onLostNode(run.pod())) {
      return new Running(mover.awaitLostNode(run.pod()));
    }
    return doesNotStart(run.pod())
        .<State>map(words -> new Failed(words, Optional.of(run)))
        .orElseGet(
            () ->
                new Running(
                    mover
                        .nudge(run.pod(), pairs.get(0).target())
                        .orElseGet(
                            () ->
                                last
                                    ? mover.awaitBriskly(
                                        doing, run.meta().created(), WHILE_A_FINAL_COPY_RUNS)
                                    : mover.await(doing + waitsFor(run.pod())))));
  }

  /** For a copy whose failure has cost nothing, and so is tried again by itself. */
  MoveStep retry(Failed failed) {
    Optional<CopyRun> over =
        failed.run().filter(run -> run.refusal().isPresent() || !run.ends().isEmpty());
    String look = over.isPresent() ? " logs " : " describe pod ";
    StatusMessage held =
        mover.stalled(
            failed.words()
                + ". It is tried again"
                + failed.run().map(run -> "; see: kubectl -n " + mover.namespace() + look + run.meta().name()).orElse(", and nothing is lost"));
    return over.filter(run -> mover.olderThan(run.pod().since(), BETWEEN_TRIES))
        .map(
            run ->
                new MoveStep(
                    new Act(Writes.deleteHelpers(List.of(run.meta()), List.of()), held), true))
        .orElse(new MoveStep(new Wait(held), true));
  }

  private State start(CopyPod pod, String doing) {
    if (pod.settings().image().isEmpty()) {
      return new Failed(MigrationRights.NO_IMAGE, Optional.empty());
    }
    String refused = "";
    for (CopyPod.Variant variant : pod.variants()) {
      Action.Write create = MoveWrites.createCopyPod(pod, variant);
      Optional<Answer.Refused> refusal = mover.context().refusal(create);
      if (refusal.isEmpty()) {
        return new Running(mover.take(create, doing));
      }
      // Say why the small pod that is not root was refused. Root is often forbidden, and the others
      // are fallbacks.
      refused = !variant.fullSize() && variant.guessUser() ? refusal.get().words() : refused;
    }
    return new Failed("the copy pod is refused: " + refused, Optional.empty());
  }

  private State afterFailure(Pair pair, CopyRun.End end, CopyRun run) {
    Optional<Volume> target = mover.storage().volume(pair.target().volumeName());
    boolean same =
        mover
            .storage()
            .volume(pair.source().volumeName())
            .filter(source -> target.filter(source::sameStorageAs).isPresent())
            .isPresent();
    CopyFailure failure = new CopyFailure(copy(pair), end, settings().image(), same);
    return target
        .filter(any -> failure.targetHasOtherData())
        .flatMap(new VolumeSteps(mover, mover.context().now())::retainForGood)
        .or(
            () ->
                failure
                    .nextUser()
                    .map(
                        user ->
                            mover.mark(
                                pair.target(),
                                MetadataChange.ofAnnotation(
                                    MoveKeys.COPY_AS, Optional.of(userPrefix() + user.name())),
                                "copying to PVC "
                                    + pair.target().meta().name()
                                    + " as another user")))
        .<State>map(Running::new)
        .orElseGet(() -> new Failed(failure.words(), Optional.of(run)));
  }

  private Optional<String> doesNotStart(Pod run) {
    if (run.started()) {
      return Optional.empty();
    }
    boolean unscheduled = run.node().isEmpty();
    Optional<String> noNode =
        mover
            .topology()
            .noNodeFor(claims(), template)
            .filter(any -> unscheduled && run.visiblyBroken());
    // A pod that is down is worth a short wait for its node, since to give up costs another
    // restart.
    if (!mover.olderThan(run.meta().created(), patience(run))
        && (noNode.isEmpty() || podIsDown())) {
      return Optional.empty();
    }
    if (noNode.isPresent()) {
      return noNode.map(why -> "the copy pod finds no node, since " + why);
    }
    String detail =
        run.fault()
            .map(Fault::detail)
            .filter(words -> !words.isEmpty())
            .map(words -> ": " + words)
            .orElse("");
    String on =
        !unscheduled
            ? " on node " + run.node()
            : own()
                .map(Pod::node)
                .filter(node -> !last && !node.isEmpty())
                .map(node -> " for node " + node)
                .orElse("");
    boolean secondMount =
        !last
            && !unscheduled
            && storage().whileRunning()
            && run.trouble().matches("cannot (mount|attach) .*");
    return Optional.of(
        "the copy pod"
            + on
            + " "
            + run.trouble()
            + detail
            + (secondMount
                ? ". If the storage refuses a second mount, set spec.storage.copy.whileRunning to"
                    + " false"
                : ""));
  }

  /** An autoscaler needs minutes to add a node, but a pod that is down must not wait for that. */
  private Duration patience(Pod run) {
    if (run.node().isEmpty() && podIsDown()) {
      return DataMover.FOR_A_NODE;
    }
    boolean mayGetNode = own().isEmpty() && run.trouble().startsWith("cannot be scheduled");
    if (run.fault().isEmpty() || mayGetNode) {
      return mover
          .desired()
          .map(desired -> desired.workload().options().progressDeadline())
          .orElse(BETWEEN_TRIES);
    }
    return podIsDown() ? BETWEEN_TRIES : TO_START;
  }

  private boolean podIsDown() {
    return last && own().isPresent();
  }

  private static String waitsFor(Pod run) {
    return run.fault()
        .filter(any -> !run.started())
        .map(fault -> "; the copy pod " + fault.description())
        .orElse("");
  }

  private Optional<Pod> own() {
    return mover.storage().pod(podName);
  }

  private List<Claim> claims() {
    return pairs.stream().flatMap(pair -> Stream.of(pair.source(), pair.target())).toList();
  }

  /** Named by the UIDs of the pod and the claims: its result holds only for those. */
  private CopyPod pod() {
    String about =
        Text.digest(
            own().map(pod -> pod.meta().uid()).orElse(""),
            mover.retry(),
            claims().stream().map(claim -> claim.meta().uid()).collect(joining(",")));
    return new CopyPod(
        mover.workload(),
        record,
        about,
        settings(),
        template,
        live(),
        pairs.stream().map(this::copy).toList(),
        new CopyPlacement(mover, template, podName).of(claims(), last),
        last);
  }

  private CopyPod.Copy copy(Pair pair) {
    String source = pair.source().meta().name();
    Meta target = pair.target().meta();
    boolean twoMounts =
        storage().whileRunning()
            && !pair.source().spec().accessModes().contains("ReadWriteOncePod");
    // Under a new name, the live pod knows the source as another volume.
    String volume =
        own().stream()
            .flatMap(pod -> pod.claimOfVolume().entrySet().stream())
            .filter(mount -> mount.getValue().equals(source))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(pair.template());
    return new CopyPod.Copy(
        pair.template(),
        last || twoMounts ? source : "",
        target.name(),
        pair.target().largestBytes(),
        ProgramUser.of(live(), volume),
        user(target),
        target.flagged(MoveKeys.FIRST_COPY) && target.annotation(MoveKeys.COPY_NODE).isEmpty());
  }

  private CopyUser user(Meta target) {
    return target
        .annotation(MoveKeys.COPY_AS)
        .filter(noted -> noted.startsWith(userPrefix()))
        .map(
            noted ->
                CopyUser.owner(noted.substring(userPrefix().length())).orElse(CopyUser.PROGRAM))
        .orElse(CopyUser.ROOT);
  }

  /** After a retry or with other settings, root tries again. */
  private String userPrefix() {
    return Text.digest(mover.retry(), Boolean.toString(storage().keepOwners())) + "/";
  }

  /** Any member shows what admission adds. */
  private PodTemplate live() {
    Map<String, PodTemplate> specs = mover.storage().specs();
    return specs.getOrDefault(podName, specs.values().stream().findFirst().orElse(template));
  }

  private StorageSpec storage() {
    return mover
        .desired()
        .map(desired -> desired.workload().options().storage())
        .orElse(StorageSpec.NONE);
  }

  private CopyPod.Settings settings() {
    return new CopyPod.Settings(
        mover.storage().copyImage().orElse(""),
        storage().keepOwners(),
        mover
            .desired()
            .map(desired -> desired.workload().options().helperPods())
            .orElse(HelperPodsSpec.NONE));
  }
}
