package dev.refloat.soak;

import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.StandInSnapshots;
import dev.refloat.cluster.Thrift;
import dev.refloat.soak.Tally.Section;
import dev.refloat.soak.watcher.Check;
import dev.refloat.soak.watcher.Feed;
import dev.refloat.soak.watcher.Watcher;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * One run:
 *
 * <ol>
 *   <li>Start a cluster, the watcher and two operators, and bring the fleet up.
 *   <li>Play the edits, with the faults spread evenly among them.
 *   <li>Let the faults end, and wait until every workload is at rest.
 * </ol>
 */
final class Soak {
  /** The operator's, and the start of each workload's. */
  static final String NAMESPACE = "soak";

  // Edits that come faster than the operator works overtake each other, and test nothing.
  private static final int MOST_UNDER_WAY = 16;

  /** No audit log and no queues, which take time from the edits. The proxies give the 429s. */
  private static final String[] API_SERVER_FLAGS = {
    Feed.API_SERVER_FLAG,
    Thrift.FEWER_METRICS,
    "--audit-log-path=",
    "--enable-priority-and-fairness=false"
  };

  record Outcome(Tally tally, List<Watcher.Violation> violations) {}

  /** So many give the fleet each kind of edit. */
  static final int FEWEST_FLEET_EDITS = 60;

  private static final int EDITS_PER_FLEET_EDIT = 4;
  private static final int EDITS_PER_STORY = 50;

  private final long seed;
  private final int edits;
  private final Script script;
  private final Journal journal;
  private final Tally tally;
  private final Watcher watcher;
  private final Tampering tampering;

  private Soak(long seed, int edits, int faults, Journal journal) {
    this.seed = seed;
    this.edits = edits;
    this.script =
        Script.of(seed, Math.max(FEWEST_FLEET_EDITS, edits / EDITS_PER_FLEET_EDIT), faults);
    this.journal = journal;
    this.tally = new Tally(journal::note);
    this.watcher = new Watcher(journal::note);
    this.tampering = new Tampering(seed);
  }

  static Outcome run(Binaries binaries, long seed, int edits, int faults, Path logs)
      throws Exception {
    try (Journal journal = new Journal(logs);
        LocalCluster local = LocalCluster.startWithVolumes(binaries, API_SERVER_FLAGS)) {
      return new Soak(seed, edits, faults, journal).on(local, logs);
    }
  }

  private Outcome on(LocalCluster local, Path logs) throws Exception {
    Editor editor = new Editor(local.cluster(), watcher, tampering);
    List<Watcher.Violation> violations = new CopyOnWriteArrayList<>();
    try (StandInSnapshots unusedSnapshots = new StandInSnapshots(local.cluster(), local.disks());
        Tenants tenants = new Tenants(local, seed, journal, tally);
        Feed unusedFeed = new Feed(local.etcdUrl(), NAMESPACE, watcher, tenants::stored);
        Collector collector = new Collector(local, watcher);
        Stories stories = new Stories(local.cluster(), tally);
        Installation installation =
            new Installation(local, tampering, watcher, tenants, logs, tally)) {
      ThreeNodes nodes = new ThreeNodes(local, tenants, seed, tally);
      for (int i = 0; i < script.fleet().size(); i++) {
        editor.create(script.fleet().get(i));
        if (i % 5 == 0) {
          editor.protect(script.fleet().get(i));
        }
      }
      tenants.begin();
      Patience.until("the fleet to start", () -> atRest(editor));
      journal.say("All are Ready.");
      Outage outage = new Outage(local.cluster(), installation, tenants, tally, violations::add);
      play(
          editor,
          tenants,
          stories,
          new Saboteur(local, installation, collector, tampering, nodes, outage));
      script.closing().forEach(editor::apply);
      journal.say("Waiting for all to come to rest.");
      violations.addAll(tenants.finish());
      Patience.suffices(() -> atRest(editor));
      violations.addAll(stories.finish());
      tally.add(Section.ENDINGS, watcher.conclude(editor.generations()));
    }
    local
        .disks()
        .losses()
        .forEach(words -> violations.add(new Watcher.Violation(Check.DATA_KEPT, "disks", words)));
    violations.forEach(violation -> journal.note("VIOLATION " + violation));
    violations.addAll(watcher.violations());
    tally.add(
        Section.WORK,
        Map.of(
            "starts on a copy",
            local.disks().startsOnCopies(),
            "starts after a restore or a reseed",
            local.disks().startsOnOtherData()));
    tally.add(Section.REQUESTS_STRUCK, tampering.struck());
    tally.add(
        Section.WORK,
        Map.of(
            "recreates in the fleet",
            watcher.recreates(),
            "evictions in the fleet",
            (int) watcher.evictions()));
    tally.add(Section.CHECKS, watcher.checks());
    journal.say("Done.");
    return new Outcome(tally, violations);
  }

  private boolean atRest(Editor editor) {
    return watcher.unfinished(editor.generations()).isEmpty();
  }

  /** The tenants' edits set the pace. All else is spread evenly among them. */
  private void play(Editor editor, Tenants tenants, Stories stories, Saboteur saboteur) {
    // Even a short soak has each story.
    int storyCount = Math.max(Story.values().length, edits / EDITS_PER_STORY);
    try (Lanes editing = new Lanes();
        Lanes failing = new Lanes()) {
      for (int edit = 0; edit < edits; edit++) {
        shareOf(script.faults(), edit)
            .forEach(fault -> failing.add(fault.target(), () -> cause(saboteur, fault)));
        for (Script.Step step : shareOf(script.steps(), edit)) {
          Patience.until(
              "the operator to answer edits",
              () -> watcher.backlog() + editing.busy() < MOST_UNDER_WAY);
          editing.add(step.spec().name(), () -> edit(editor, step));
        }
        shareOf(Collections.nCopies(storyCount, stories), edit).forEach(Stories::beginNext);
        tenants.edit();
        if ((edit + 1) % 100 == 0) {
          journal.say(
              "%d edits, %d faults, %d violations."
                  .formatted(
                      edit + 1,
                      tally.total(Section.FAULTS),
                      watcher.violations().size() + tenants.violations().size()));
        }
      }
      editing.finish();
      failing.finish();
    }
  }

  private <T> List<T> shareOf(List<T> all, int edit) {
    return all.subList(
        Math.toIntExact((long) all.size() * edit / edits),
        Math.toIntExact(all.size() * (edit + 1L) / edits));
  }

  private void edit(Editor editor, Script.Step step) {
    tally.count(Section.EDITS_OF_THE_FLEET, step.edit(), step.spec().name());
    editor.play(step);
  }

  private void cause(Saboteur saboteur, Fault fault) {
    journal.note("begins " + fault);
    saboteur.cause(fault);
    tally.count(Section.FAULTS, fault, "done");
  }
}
