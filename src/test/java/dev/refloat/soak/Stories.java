package dev.refloat.soak;

import dev.refloat.cluster.Cluster;
import dev.refloat.soak.watcher.Check;
import dev.refloat.soak.watcher.Watcher;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Plays the stories in turn, beside the fleet's edits. One of each kind runs at a time. */
final class Stories implements AutoCloseable {
  private final Lanes lanes = new Lanes();
  private final List<Watcher.Violation> violations = new CopyOnWriteArrayList<>();
  private final Cluster cluster;
  private final Tally tally;
  private int begun;

  Stories(Cluster cluster, Tally tally) {
    this.cluster = cluster;
    this.tally = tally;
  }

  void beginNext() {
    Story story = List.of(Story.values()).get(begun % Story.values().length);
    String namespace = "story-" + begun++;
    lanes.add(
        story,
        () -> {
          try {
            story.play(cluster, namespace);
            tally.count(Tally.Section.STORIES, story, namespace);
          } catch (SoakedSet.Broken broken) {
            violations.add(
                new Watcher.Violation(Check.STORY, namespace, story + ": " + broken.getMessage()));
          }
        });
  }

  List<Watcher.Violation> finish() {
    lanes.finish();
    return violations;
  }

  @Override
  public void close() {
    lanes.close();
  }
}
