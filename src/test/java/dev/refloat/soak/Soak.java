package dev.refloat.soak;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.Thrift;
import dev.refloat.soak.Tally.Section;
import dev.refloat.soak.watcher.Check;
import dev.refloat.soak.watcher.Feed;
import dev.refloat.soak.watcher.Watcher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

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
  private static final Duration BETWEEN_EDITS = Duration.ofMillis(250);

  /** No audit log and no queues, which take time from the edits. The proxies give the 429s. */
  private static final String[] API_SERVER_FLAGS = {
    Feed.API_SERVER_FLAG,
    Thrift.FEWER_METRICS,
    "--audit-log-path=",
    "--enable-priority-and-fairness=false"
  };

  record Outcome(Tally tally, List<Watcher.Violation> violations) {}

  private static final int EDITS_PER_MOVE = 5;
  private static final int EDITS_PER_STORY = 25;

  private final long seed;
  private final Script script;
  private final Journal journal;
  private final Tally tally;
  private final Watcher watcher;
  private final Tampering tampering;

  private Soak(Script script, long seed, Journal journal) {
    this.seed = seed;
    this.script = script;
    this.journal = journal;
    this.tally = new Tally(journal::note);
    this.watcher = new Watcher(journal::note);
    this.tampering = new Tampering(seed);
  }

  static Outcome run(Binaries binaries, long seed, int edits, int faults, Path logs)
      throws IOException {
    try (Journal journal = new Journal(logs);
        LocalCluster local = LocalCluster.startWithVolumes(binaries, API_SERVER_FLAGS)) {
      return new Soak(Script.of(seed, edits, faults), seed, journal).on(local, logs);
    }
  }

  private Outcome on(LocalCluster local, Path logs) throws IOException {
    Editor editor = new Editor(local.cluster(), watcher, tampering);
    List<Watcher.Violation> violations = new ArrayList<>();
    try (Feed unused = new Feed(local.etcdUrl(), NAMESPACE, watcher);
        Collector collector = new Collector(local, watcher);
        Stories stories = new Stories(local.cluster(), tally);
        Installation installation = new Installation(local, tampering, watcher, logs, tally)) {
      for (int i = 0; i < script.fleet().size(); i++) {
        editor.create(script.fleet().get(i));
        if (i % 5 == 0) {
          editor.protect(script.fleet().get(i));
        }
      }
      Movers movers = new Movers(local.cluster(), seed, script.fleet().size() / 10, tally);
      Patience.until("the fleet to start", () -> atRest(editor, movers));
      movers.moveAll();
      journal.say("The fleet is Ready.");

      play(editor, movers, stories, new Saboteur(local, installation, collector, tampering));

      script.closing().forEach(editor::apply);
      journal.say("Waiting for the fleet to come to rest.");
      Patience.suffices(() -> atRest(editor, movers));
      violations.addAll(stories.finish());
      tally.add(Section.ENDINGS, watcher.conclude(editor.generations()));
      movers
          .unfinished()
          .forEach(words -> violations.add(new Watcher.Violation(Check.ENDING, "movers", words)));
    }
    local
        .disks()
        .losses()
        .forEach(words -> violations.add(new Watcher.Violation(Check.DATA_KEPT, "disks", words)));
    violations.forEach(violation -> journal.note("VIOLATION " + violation));
    violations.addAll(watcher.violations());
    tally.add(Section.WORK, Map.of("starts on a copy", local.disks().startsOnCopies()));
    tally.add(Section.REQUESTS_STRUCK, tampering.struck());
    tally.add(
        Section.WORK,
        Map.of("recreates", watcher.recreates(), "evictions", (int) watcher.evictions()));
    tally.add(Section.CHECKS, watcher.checks());
    journal.say("Done.");
    return new Outcome(tally, violations);
  }

  private boolean atRest(Editor editor, Movers movers) {
    return watcher.unfinished(editor.generations()).isEmpty() && movers.unfinished().isEmpty();
  }

  private void play(Editor editor, Movers movers, Stories stories, Saboteur saboteur) {
    // Even a short soak has each story.
    int storyCount = Math.max(Story.values().length, script.steps().size() / EDITS_PER_STORY);
    List<Script.Step> steps = script.steps();
    List<Fault> faults = script.faults();
    try (Lanes editing = new Lanes();
        Lanes failing = new Lanes()) {
      int nextFault = 0;
      int nextStory = 0;
      for (int i = 0; i < steps.size(); i++) {
        while ((long) nextFault * steps.size() < (i + 1L) * faults.size()) {
          Fault fault = faults.get(nextFault++);
          failing.add(fault.target(), () -> cause(saboteur, fault));
        }
        Patience.until(
            "the operator to answer edits",
            () -> watcher.backlog() + editing.busy() < MOST_UNDER_WAY);
        Script.Step step = steps.get(i);
        editing.add(step.spec().name(), () -> edit(editor, step));
        if ((i + 1) % EDITS_PER_MOVE == 0) {
          editing.add("movers", movers::edit);
        }
        for (;
            nextStory < storyCount && (long) nextStory * steps.size() <= (long) i * storyCount;
            nextStory++) {
          stories.beginNext();
        }
        Await.sleep(BETWEEN_EDITS);
        if ((i + 1) % 100 == 0) {
          journal.say(
              "%d edits, %d faults, %d recreates, %d violations."
                  .formatted(
                      i + 1,
                      tally.total(Section.FAULTS),
                      watcher.recreates(),
                      watcher.violations().size()));
        }
      }
      editing.finish();
      failing.finish();
    }
  }

  private void edit(Editor editor, Script.Step step) {
    tally.count(Section.EDITS, step.edit(), step.spec().name());
    editor.play(step);
  }

  private void cause(Saboteur saboteur, Fault fault) {
    journal.note("begins " + fault);
    saboteur.cause(fault);
    tally.count(Section.FAULTS, fault, "done");
  }
}
