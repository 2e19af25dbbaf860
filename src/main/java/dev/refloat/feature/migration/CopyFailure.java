package dev.refloat.feature.migration;

import java.util.Optional;
import java.util.Set;

/** What the exit code of {@code copy.sh} means, and the way out. */
record CopyFailure(CopyPod.Copy copy, CopyRun.End end, String image, boolean sameStorage) {
  private static final int NO_ROOM = 90;
  private static final int UNREADABLE = 91;
  private static final int UNWRITABLE = 92;
  private static final int DIFFERS = 93;
  private static final int NO_CHOWN = 94;
  private static final int NOT_EMPTY = 95;
  private static final int SAME_FOLDER = 96;
  private static final int NO_FLUSH = 97;

  /** Then the target's volume must outlive its claim. */
  boolean targetHasOtherData() {
    return end.exitCode() == NOT_EMPTY || end.exitCode() == SAME_FOLDER;
  }

  /** Who might succeed where this user did not. */
  Optional<CopyUser> nextUser() {
    return Set.of(UNREADABLE, UNWRITABLE, NO_CHOWN).contains(end.exitCode())
        ? end.user().next(copy.program(), end.owner())
        : Optional.empty();
  }

  String words() {
    String data = copy.source().isEmpty() ? "the data" : "the data of PVC " + copy.source();
    String target = "PVC " + copy.target();
    String user = end.user().equals(CopyUser.ROOT) ? "root" : "the workload's user";
    String error = end.error().isEmpty() ? "" : " (" + end.error() + ")";
    if (end.reason().equals("OOMKilled")) {
      return "the copy of "
          + data
          + " ran out of memory, of which it gets the container's limit, up to 512Mi. Raise a lower"
          + " limit, or revert and move the data yourself";
    }
    return switch (targetHasOtherData() && sameStorage ? SAME_FOLDER : end.exitCode()) {
      case NO_ROOM ->
          data
              + " does not fit into "
              + target
              + ". Raise the PVC template's size, remove data, or revert";
      case UNREADABLE ->
          "some of "
              + data
              + " cannot be read by "
              + user
              + ". Give those files to the workload's user, or revert";
      case UNWRITABLE ->
          target + " cannot be written by " + user + ". Give the pod an fsGroup, or revert";
      case NO_CHOWN ->
          user
              + " cannot keep the owners and modes of "
              + data
              + " on "
              + target
              + ". Give all files to the workload's user, or set spec.storage.copy.keepOwners to"
              + " false if the storage forces its own";
      case NOT_EMPTY ->
          "the volume of "
              + target
              + " is not empty, so its files were not touched and it is retained. Move them away,"
              + " or revert and use a class that gives an empty volume";
      case SAME_FOLDER ->
          "the volume of "
              + target
              + " is the folder that has "
              + data
              + ", or a part or clone of it. Remove nothing from it; revert, and use a class that"
              + " gives each PVC a folder of its own";
      case DIFFERS -> data + " still differs from its copy. Stop whatever else writes to it";
      case NO_FLUSH -> "the storage of " + target + " could not flush the copy to disk" + error;
      case 127, 128 -> "the copy image " + image + " lacks sh, or rsync 3.2.4 or newer";
      default -> "the copy of " + data + " ends with exit code " + end.exitCode() + error;
    };
  }
}
