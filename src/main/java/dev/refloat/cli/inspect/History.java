package dev.refloat.cli.inspect;

import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Workload;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.Observer;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.kube.Api;
import dev.refloat.operator.Features;
import dev.refloat.workload.Child;
import dev.refloat.workload.Revision;
import dev.refloat.workload.render.ConfigReferences;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Renderer;
import dev.refloat.workload.render.TemplateChanges;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The templates that a workload has had, oldest first. */
public record History(RolloutContext context, Optional<Child> child, List<Revision> revisions) {

  /**
   * One revision.
   *
   * @param current whether the child has its template now
   * @param changed the fields in which its template differs from the one before; no values, which
   *     may be secret
   */
  public record Entry(
      long revision,
      String name,
      String created,
      boolean current,
      List<String> images,
      List<String> changed) {}

  public static History read(Api api, Workload workload) {
    Snapshot snapshot = Observer.forReport(api, Features.ALL).supposing(workload);
    RolloutContext context = RolloutContext.unrestrained(Features.ALL, snapshot, Instant.now());
    Optional<Child> child = snapshot.child().filter(context.desired()::owns);
    if (snapshot.record().isPresent()) {
      throw new IllegalStateException(
          snapshot.title() + " is being recreated. Try again when that has finished.");
    }
    return new History(
        context,
        child,
        child.map(snapshot::historyOf).orElse(List.of()).stream()
            .sorted(Comparator.comparingLong(Revision::number))
            .toList());
  }

  public Workload workload() {
    return context.workload();
  }

  public List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (Revision revision : revisions) {
      PodTemplate template = revision.template();
      entries.add(
          new Entry(
              revision.number(),
              revision.meta().name(),
              revision.meta().created().toString(),
              child.filter(live -> live.template().sameAs(template)).isPresent(),
              template.images(),
              before(revision).map(old -> changes(old.template(), template)).orElse(List.of())));
    }
    return entries;
  }

  /**
   * The revision that this one replaced. One that comes back, as after an abort, gets a new number
   * but keeps its age, so the numbers alone do not tell.
   */
  private Optional<Revision> before(Revision revision) {
    Comparator<Revision> byAge =
        Comparator.comparing((Revision each) -> each.meta().created())
            .thenComparingLong(Revision::number);
    List<Revision> older =
        revisions.stream().filter(each -> byAge.compare(each, revision) < 0).toList();
    return older.stream()
        .filter(each -> each.number() == revision.number() - 1)
        .findFirst()
        .or(() -> older.stream().max(byAge));
  }

  /** Another copy of a ConfigMap shows as that ConfigMap, and not as each field that names it. */
  private static List<String> changes(PodTemplate before, PodTemplate after) {
    ConfigReferences now = new ConfigReferences(after);
    return Stream.concat(
            TemplateChanges.between(new ConfigReferences(before).withSources(), now.withSources())
                .stream(),
            now.changedSince(before).stream().map(name -> "ConfigMap " + name))
        .toList();
  }

  public List<SnapshotLine> snapshots() {
    return SnapshotLine.allOf(context.snapshot());
  }

  public Optional<String> whySnapshotsAreUnknown() {
    return SnapshotLine.whyUnknown(context.snapshot());
  }

  public PodTemplate askedFor(Revision revision) {
    return revision.askedTemplate(workload().kind());
  }

  /** The resource's own. */
  public PodTemplate wanted() {
    return Renderer.render(workload(), RefloatSpec.DeletionPolicy.Delete).template();
  }

  /**
   * The newest with another template than the resource's. After a rollback that is the one in
   * force.
   */
  public Optional<Revision> previous() {
    boolean arrived =
        child.filter(live -> live.lastApplied().template().equals(wanted())).isPresent();
    return revisions.stream()
        .filter(revision -> !askedFor(revision).equals(wanted()))
        .filter(revision -> !arrived || !isLive(revision))
        .reduce((older, newer) -> newer);
  }

  private boolean isLive(Revision revision) {
    PodTemplate live = child.orElseThrow().template();
    return revision.predatesRefloat()
        ? askedFor(revision).sameAs(live.withoutRestart())
        : revision.template().sameAs(live);
  }

  public Optional<PodTemplate> lastGood() {
    return child.flatMap(live -> GoodTemplate.of(live, revisions, workload().status().tracking()));
  }
}
