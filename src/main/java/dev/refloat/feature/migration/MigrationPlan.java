package dev.refloat.feature.migration;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import dev.refloat.workload.Claim;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that is needed to finish or undo a migration, with or without its resource. This is a stored
 * format. Format 1 has the fields up to {@code moves}, and of a move those up to {@code nextUid}.
 *
 * @param pod whose claims move; empty while claims are filled from others, whose own marks say the
 *     rest
 * @param heldUid the pod whose data the verified copy is; empty if there was no pod
 * @param generation the set's, where no pod holds the name: a change may have brought one
 * @param failure why the final copy failed. It costs a restart, and so is not repeated unasked.
 * @param retry the value of {@code recovery.retry} at the start; for a restore or a reseed, the id
 *     of the request
 * @param since when the phase began
 * @param recordUid the record that has this plan, from its first change on. A restored record has
 *     another UID.
 * @param release a digest of what the set gave its pods at the start, to tell a later edit by
 * @param stalled whether the move cannot go on, while its pod is free to run
 * @param sources those of {@code copyFrom}
 * @param from what the new claims are filled from. Format 3 adds it, and the snapshot of a move.
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record MigrationPlan(
    String set,
    String pod,
    Phase phase,
    String heldUid,
    long generation,
    String failure,
    String retry,
    String since,
    List<Move> moves,
    String recordUid,
    String release,
    boolean stalled,
    List<Source> sources,
    ClaimSource from) {

  public MigrationPlan {
    recordUid = requireNonNullElse(recordUid, "");
    release = requireNonNullElse(release, "");
    sources = requireNonNullElse(sources, List.of());
    from = requireNonNullElse(from, ClaimSource.Copy);
  }

  /** What cannot be read off the cluster. */
  public enum Phase {
    Filling,
    Copying,
    Copied,
    Swapping,
    Retiring,
    Undoing
  }

  /**
   * One claim.
   *
   * @param wanted the claim as the set's template makes it
   * @param newVolume empty until the copy is verified
   * @param next the claim that the copy is made in
   * @param marks what the claim's successor is to get from it
   * @param policy the old volume's reclaim policy if that was set by hand, else empty
   * @param kept whether it stays on its old volume, though other claims of the pod are swapped
   * @param snapshot the VolumeSnapshot of a restore, else empty
   */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Move(
      String template,
      String claimUid,
      ObjectNode wanted,
      String oldVolume,
      String newVolume,
      String nextUid,
      String next,
      ClaimMarks marks,
      String policy,
      boolean kept,
      String snapshot) {
    public Move {
      next = requireNonNullElse(next, new NewClaim(wanted).name() + "-next");
      marks = requireNonNullElse(marks, ClaimMarks.NONE);
      policy = requireNonNullElse(policy, "");
      snapshot = requireNonNullElse(snapshot, "");
    }

    /**
     * Some provisioners name a volume's folder after its claim. So the target's name has an id, or
     * a second move would copy the live folder onto itself.
     */
    public static Move of(TemplatedClaim claim, StatefulSet set, String id, String snapshot) {
      NewClaim wanted = NewClaim.ofTemplate(set, claim.template(), claim.pod());
      return new Move(
          claim.templateName(),
          claim.meta().uid(),
          Json.copy(wanted.object()),
          // The volume that a Lost claim names is gone, or is somebody else's.
          claim.live().staysLost() ? "" : claim.live().volumeName(),
          "",
          "",
          wanted.name() + "-next-" + Text.digest(claim.meta().uid(), id) + "x",
          ClaimMarks.NONE,
          "",
          false,
          snapshot);
    }

    public NewClaim asWanted() {
      return new NewClaim(wanted);
    }

    public String claim() {
      return asWanted().name();
    }

    /** With no target, the new claim is to get an empty volume. */
    public Move swappedFor(Optional<Claim> target, ClaimMarks carried, String policyByHand) {
      return new Move(
          template,
          claimUid,
          wanted,
          oldVolume,
          target.map(Claim::volumeName).orElse(""),
          target.map(claim -> claim.meta().uid()).orElse(""),
          next,
          carried,
          policyByHand,
          false,
          snapshot);
    }

    private Move keeping() {
      return new Move(
          template, claimUid, wanted, oldVolume, newVolume, nextUid, next, marks, policy, true,
          snapshot);
    }
  }

  /**
   * A source of {@code copyFrom}.
   *
   * @param name as {@code copyFrom} gives it
   * @param claim the claim that has its volume: the same, or a retired one once that was deleted
   * @param uid of that claim
   * @param retry the value of {@code recovery.retry} when this was noted
   */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Source(String name, String claim, String uid, String volume, String retry) {
    public static Source of(String name, Claim claim, String retry) {
      return new Source(name, claim.meta().name(), claim.meta().uid(), claim.volumeName(), retry);
    }
  }

  /** The claim that keeps an old volume. Another for each volume, since a claim may move again. */
  public static String retired(String claim, String volume) {
    return claim + "-retired-" + Text.digest(volume).substring(0, 5) + "x";
  }

  /** No revision shows the Service. */
  public static String releaseOf(StatefulSet set) {
    return Text.digest(set.template().digest(), set.serviceName());
  }

  public static MigrationPlan beginning(
      ClaimSource from,
      StatefulSet set,
      String pod,
      long generation,
      String retry,
      List<Move> moves,
      Instant now) {
    return new MigrationPlan(
        set.meta().name(),
        pod,
        Phase.Copying,
        "",
        generation,
        "",
        retry,
        now.toString(),
        moves,
        "",
        releaseOf(set),
        false,
        List.of(),
        from);
  }

  public static MigrationPlan filling(String set, List<Source> sources, Instant now) {
    return new MigrationPlan(
        set,
        "",
        Phase.Filling,
        "",
        0,
        "",
        "",
        now.toString(),
        List.of(),
        "",
        "",
        false,
        sources,
        ClaimSource.Copy);
  }

  /** Whether no claim is swapped yet, and nothing is being undone. */
  public boolean copying() {
    return phase == Phase.Copying || phase == Phase.Copied;
  }

  public MigrationPlan in(Phase next, Instant now) {
    return with("phase", next).with("since", now.toString()).stalling(false);
  }

  public MigrationPlan verified(String held, List<Move> copied, Instant now) {
    return in(Phase.Swapping, now).with("heldUid", held).with("moves", copied);
  }

  public MigrationPlan failed(String why, Instant now) {
    return in(Phase.Undoing, now).with("failure", why);
  }

  public MigrationPlan keeping(Move move) {
    return changing(move, move.keeping());
  }

  public MigrationPlan changing(Move move, Move changed) {
    return with("moves", moves.stream().map(each -> each.equals(move) ? changed : each).toList());
  }

  public MigrationPlan stalling(boolean stalls) {
    return with("stalled", stalls);
  }

  public MigrationPlan withSources(List<Source> all) {
    return with("sources", all);
  }

  public MigrationPlan storedIn(Meta record) {
    return with("recordUid", record.uid());
  }

  private MigrationPlan with(String field, Object value) {
    return Json.read(Json.tree(this).setAll(Json.tree(Map.of(field, value))), MigrationPlan.class);
  }

  /** The value of the record's annotation. */
  public String note() {
    return Json.write(Json.tree(this));
  }
}
