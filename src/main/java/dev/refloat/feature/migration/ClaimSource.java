package dev.refloat.feature.migration;

import dev.refloat.api.EventReason;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;

/** What the PVC that takes another's place is filled from. The names are a stored format. */
public enum ClaimSource {
  Copy(
      "move",
      Reason.Migrating,
      "The data of %s is being moved",
      Reason.MigrationHeld,
      "The data of %s cannot be moved"),
  Snapshot(
      "restore",
      Reason.Restoring,
      "The data of %s is being restored",
      Reason.RestoreHeld,
      "The data of %s cannot be restored"),
  Empty(
      "reseed",
      Reason.Reseeding,
      "A pod of %s is being reseeded",
      Reason.ReseedHeld,
      "A pod of %s cannot be reseeded");

  private final String noun;
  private final Reason underWay;
  private final String underWayWords;
  private final Reason held;
  private final String heldWords;

  ClaimSource(String noun, Reason underWay, String underWayWords, Reason held, String heldWords) {
    this.noun = noun;
    this.underWay = underWay;
    this.underWayWords = underWayWords;
    this.held = held;
    this.heldWords = heldWords;
  }

  /** Such as "the restore of db-0". */
  String of(String pod) {
    return "the " + noun + " of " + pod;
  }

  StatusMessage underWay(String title, String words) {
    return underWay.saying(underWayWords.formatted(title) + ": " + words + ".");
  }

  StatusMessage held(String title, String words) {
    // A full stop would be copied with the command.
    String end = words.contains(": kubectl ") ? "" : ".";

    return held.saying(heldWords.formatted(title) + ": " + words + end);
  }

  /**
   * Whether the new volume is made first, under another PVC's name. An empty one is not, so that
   * the scheduler chooses its node as for a new member.
   */
  boolean hasTarget() {
    return this != Empty;
  }

  EventReason started() {
    return switch (this) {
      case Copy -> EventReason.MigrationStarted;
      case Snapshot -> EventReason.RestoreStarted;
      case Empty -> EventReason.ReseedStarted;
    };
  }

  EventReason finished() {
    return switch (this) {
      case Copy -> EventReason.MigrationFinished;
      case Snapshot -> EventReason.RestoreFinished;
      case Empty -> EventReason.ReseedFinished;
    };
  }

  EventReason undone() {
    return switch (this) {
      case Copy -> EventReason.MigrationUndone;
      case Snapshot -> EventReason.RestoreUndone;
      case Empty -> EventReason.ReseedUndone;
    };
  }
}
