package dev.refloat.feature.migration;

import dev.refloat.core.RolloutContext;
import dev.refloat.task.HelperOwner;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The claims that {@code copyFrom} is to fill. A claim's own mark says so, whatever becomes of the
 * spec.
 */
public record FillTargets(RolloutContext context) {
  /**
   * One of them.
   *
   * @param claim absent if it has yet to be made
   */
  public record Target(String template, String pod, String source, Optional<Claim> claim) {
    public String name() {
      return template + "-" + pod;
    }
  }

  private Storage storage() {
    return Storage.of(context.snapshot());
  }

  /** By template, for those that the resource has. */
  Map<String, String> asked() {
    Map<String, String> asked =
        new TreeMap<>(
            context
                .ifResource()
                .map(wanted -> wanted.workload().options().storage().copyFrom())
                .orElse(Map.of()));
    asked
        .keySet()
        .retainAll(
            context
                .ifResource()
                .map(wanted -> ClaimTemplate.names(wanted.wanted().claimTemplates()))
                .orElse(List.of()));
    return asked;
  }

  /** The ordinals of the claims PREFIX-ORDINAL. */
  NavigableSet<Integer> ordinals(String prefix) {
    Stream<String> kept =
        storage().record().stream()
            .flatMap(record -> record.plan().sources().stream())
            .map(MigrationPlan.Source::name);
    return Stream.concat(storage().claims().keySet().stream(), kept)
        .filter(name -> name.matches(Pattern.quote(prefix) + "-(0|[1-9][0-9]{0,8})"))
        .map(name -> Integer.parseInt(name.substring(prefix.length() + 1)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Those that are missing or not complete, lowest pod first. */
  public List<Target> unfilled() {
    String set = context.snapshot().name();
    List<Target> targets = new ArrayList<>();
    for (Claim claim : storage().claims().values()) {
      String name = claim.meta().name();
      String pod = set + name.substring(Math.max(0, name.lastIndexOf('-')));
      claim
          .meta()
          .annotation(MoveKeys.COPY_FROM)
          .filter(
              any ->
                  HelperOwner.ofSet(set)
                          .label()
                          .equals(claim.meta().labels().get(MoveKeys.COPY_FOR))
                      && name.endsWith("-" + pod))
          .ifPresent(
              source ->
                  targets.add(
                      new Target(
                          name.substring(0, name.length() - pod.length() - 1),
                          pod,
                          source,
                          Optional.of(claim))));
    }
    asked()
        .forEach(
            (template, prefix) ->
                ordinals(prefix).stream()
                    .map(
                        ordinal ->
                            new Target(
                                template,
                                set + "-" + ordinal,
                                prefix + "-" + ordinal,
                                Optional.empty()))
                    .filter(
                        target -> storage().claim(target.name()).isEmpty() && !isTooLate(target))
                    .forEach(targets::add));
    targets.sort(
        Comparator.comparing((Target target) -> target.pod().length()).thenComparing(Target::name));
    return targets;
  }

  /** Whether the data of that claim is copied, or is going to be, into a claim that stays. */
  public boolean brings(String source) {
    return unfilled().stream()
            .anyMatch(target -> target.source().equals(source) && isAsAsked(target))
        || asked().keySet().stream()
            .flatMap(template -> own(template).stream())
            .anyMatch(
                claim ->
                    isFilledFrom(claim, source)
                        && context.snapshot().pods().stream()
                            .noneMatch(pod -> pod.stays() && pod.claims().contains(source)));
  }

  /** Unless the source has been used since, or has been made anew as a copy of that claim. */
  private boolean isFilledFrom(Claim claim, String source) {
    return claim.meta().annotation(MoveKeys.COPIED_FROM).equals(Optional.of(source))
        && !claim.meta().flagged(MoveKeys.SOURCE_REUSED)
        && storage().claim(source).stream()
            .allMatch(
                found ->
                    found
                        .meta()
                        .annotation(MoveKeys.COPIED_TO)
                        .equals(Optional.of(claim.meta().name())));
  }

  /**
   * The set's controller makes a claim for a pod that it wants at once, and a source that has been
   * copied once is out of date.
   */
  private boolean isTooLate(Target target) {
    DataMover mover = new DataMover(context);
    boolean filledOnce =
        storage()
            .claim(target.source())
            .flatMap(source -> source.meta().annotation(MoveKeys.COPIED_TO))
            .equals(Optional.of(target.name()));
    return setHas(target.template()) && (mover.wants(target.pod()) || filledOnce);
  }

  private boolean setHas(String template) {
    return new DataMover(context)
        .set()
        .filter(set -> set.claimTemplateNames().contains(template))
        .isPresent();
  }

  /**
   * Whether it is from the source, and as large and of the class, that the resource asks for now.
   */
  boolean isAsAsked(Target target) {
    String ordinal = target.pod().substring(target.pod().lastIndexOf('-'));
    return asked().containsKey(target.template())
        && target.source().equals(asked().get(target.template()) + ordinal)
        && target.claim().stream()
            .allMatch(
                claim ->
                    claim
                        .meta()
                        .annotation(MoveKeys.COPY_SPEC)
                        .equals(Optional.of(asTemplateAsks(target).spec().digest())));
  }

  NewClaim asTemplateAsks(Target target) {
    Child wanted = wanted();
    return NewClaim.ofTemplate(
        wanted,
        ClaimTemplate.named(wanted.claimTemplates(), target.template()).orElseThrow(),
        target.pod());
  }

  /** The set as the resource asks for it, or else as it is. */
  Child wanted() {
    return context
        .ifResource()
        .map(state -> Child.fresh(state.workload().meta(), state.wanted(), 0))
        .or(new DataMover(context)::set)
        .orElseThrow();
  }

  /** A claim that was filled, and whose source has come into use again before the set got it. */
  Optional<Claim> overtaken() {
    return asked().keySet().stream()
        .filter(template -> !setHas(template))
        .flatMap(template -> own(template).stream())
        .filter(claim -> !claim.meta().flagged(MoveKeys.SOURCE_REUSED))
        .filter(
            claim ->
                claim
                    .meta()
                    .annotation(MoveKeys.COPIED_FROM)
                    .filter(
                        source ->
                            storage().wantedElsewhere(source)
                                || context.snapshot().pods().stream()
                                    .anyMatch(pod -> pod.claims().contains(source)))
                    .isPresent())
        .findFirst();
  }

  /** A pod would start on it as it is, though it may not have its source's data. */
  private Optional<String> inTheWay(String template, String prefix) {

    return own(template).stream()
        .filter(claim -> !setHas(template) && claim.meta().annotation(MoveKeys.COPY_FROM).isEmpty())
        .flatMap(
            claim -> {
              String name = claim.meta().name();
              String source = prefix + name.substring(name.lastIndexOf('-'));
              return Stream.of(
                      "PVC "
                          + name
                          + " exists already, and it and "
                          + source
                          + " may each have data that the other lacks. Only a PVC that does not"
                          + " exist is filled. To use this one as it is, remove"
                          + " spec.storage.copyFrom")
                  .filter(
                      any -> !isFilledFrom(claim, source) && storage().claim(source).isPresent());
            })
        .findFirst();
  }

  private List<Claim> own(String template) {
    String prefix = template + "-" + context.snapshot().name();
    return ordinals(prefix).stream()
        .flatMap(ordinal -> storage().claim(prefix + "-" + ordinal).stream())
        .toList();
  }

  /** Why the sources are not as a fill needs them. */
  Optional<String> problem() {
    for (Map.Entry<String, String> entry :
        context
            .ifResource()
            .map(wanted -> wanted.workload().options().storage().copyFrom())
            .orElse(Map.of())
            .entrySet()) {
      String template = entry.getKey();
      String own = template + "-" + context.snapshot().name();
      NavigableSet<Integer> sources = ordinals(entry.getValue());
      if (!asked().containsKey(template) || own.equals(entry.getValue())) {
        return Optional.of(
            "copyFrom."
                + template
                + " must name a PVC template, and other PVCs than its own. Correct"
                + " spec.storage.copyFrom");
      }
      // Once the set has claims of the template, the sources are the user's to delete.
      boolean inUse = setHas(template) && !ordinals(own).isEmpty();
      int first = context.ifResource().orElseThrow().wanted().firstOrdinal();
      OptionalInt absent =
          IntStream.rangeClosed(
                  first,
                  sources.isEmpty()
                      ? first
                      : Math.min(
                          sources.last(),
                          first
                              + context.ifResource().orElseThrow().wanted().replicas().orElse(1)
                              - 1))
              .filter(
                  ordinal ->
                      !sources.contains(ordinal) && storage().claim(own + "-" + ordinal).isEmpty())
              .findFirst();
      if (absent.isPresent() && !inUse) {
        return Optional.of(
            "there is no PVC "
                + entry.getValue()
                + "-"
                + absent.getAsInt()
                + " to copy from. Correct spec.storage.copyFrom");
      }
      Optional<String> taken = inTheWay(template, entry.getValue());
      if (taken.isPresent()) {
        return taken;
      }
    }
    return Optional.empty();
  }
}
