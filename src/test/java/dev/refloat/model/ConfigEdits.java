package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntConsumer;

/**
 * What happens to the ConfigMap in a random story of either kind. It is edited, it and its copies
 * are deleted, and Kubernetes prunes the history.
 *
 * @param rounds gives everybody that many turns
 */
public record ConfigEdits(
    Store store, ModelWatches watches, ConfigJudge judge, IntConsumer rounds) {
  public void play(int choice) {
    ConfigMaps maps = new ConfigMaps(store);
    switch (choice % 10) {
      case 0 -> maps.set(ConfigMaps.BAD);
      case 1 -> maps.set("first");
      case 2 -> maps.delete(ConfigMaps.SOURCE);
      case 3 -> deleteCopy();
      case 4 -> maps.pruneHistory();
      default -> maps.set("mode-" + choice % 6);
    }
    if (choice % 3 != 0) {
      waitOutQuietPeriod();
    }
  }

  /** Call it before the story's last release. */
  public void editLastTime() {
    new ConfigMaps(store).set("last");
    rounds.accept(3);
  }

  /** Call it once that release has arrived. */
  public void requireOneCopyLeft() {
    ConfigMaps maps = new ConfigMaps(store);
    judge.requirePodsOnTheSource();
    rounds.accept(5);
    maps.pruneHistory();
    rounds.accept(5);
    judge.requireNoneLeftOver();
    assertThat(maps.copies()).hasSize(1);
  }

  /** Its content is lost for good if the source changes before Refloat has seen the delete. */
  private void deleteCopy() {
    watches.heal();
    rounds.accept(2);
    waitOutQuietPeriod();
    rounds.accept(5);
    judge.deleteLatestCopy();
    rounds.accept(3);
  }

  private void waitOutQuietPeriod() {
    rounds.accept(1);
    store.now = store.now.plusSeconds(10);
  }
}
