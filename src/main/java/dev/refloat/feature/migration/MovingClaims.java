package dev.refloat.feature.migration;

import dev.refloat.api.Text;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Writes;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimSpec;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.MetadataChange;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The claims that can follow their template only as a copy.
 *
 * <p>A move follows an edit of the template, never a change of a claim. Claim templates cannot
 * change on a set, so only a claim that is older than its set can have missed an edit. If a newer
 * one differs, admission or a person has made it so, and a copy would end the same way.
 */
public final class MovingClaims {
  private MovingClaims() {}

  /**
   * None unless the resource asks for copies. They are judged by the templates of the given set.
   */
  public static List<TemplatedClaim> of(RolloutContext context, Child set) {
    return !copies(context.snapshot())
        ? List.of()
        : behind(context.snapshot(), set).stream()
            .filter(
                claim ->
                    claim.live().bound() && claim.meta().annotation(MoveKeys.COPY_FROM).isEmpty())
            .filter(
                claim ->
                    differs(claim.live(), claim.template(), set) || !growsInPlace(context, claim))
            .toList();
  }

  /** Those that an edit has left unlike their template, whether or not they are going to move. */
  public static List<TemplatedClaim> behind(Snapshot snapshot, Child set) {
    return snapshot.claimsOf(set).stream()
        .filter(claim -> isUnlikeTemplate(claim, set) && missedAnEdit(claim, set))
        .toList();
  }

  /** A recreate would make these older than their set, so each gets a mark that it stays. */
  public static List<TemplatedClaim> stayingUnmarked(Snapshot snapshot, Child set) {
    return snapshot.claimsOf(set).stream()
        .filter(
            claim -> isUnlikeTemplate(claim, set) && !missedAnEdit(claim, set) && !isMarked(claim))
        .toList();
  }

  /** It has the claim's size too: one that has grown in place since must be able to shrink. */
  public static MetadataChange staysMark(Claim claim, ClaimSpec template) {
    return MetadataChange.ofAnnotation(MoveKeys.FOLLOWS, Optional.of(digest(claim, template)));
  }

  public static boolean copies(Snapshot snapshot) {
    return snapshot
        .workload()
        .filter(workload -> Storage.concerns(workload) && workload.options().storage().copies())
        .isPresent();
  }

  /**
   * Whether its class, access modes or volume mode differ, or it must shrink. One that is larger
   * than its template counts only if that was lowered: else somebody has grown it, and needs the
   * room.
   */
  public static boolean differs(Claim claim, ClaimTemplate template, Child set) {
    ClaimSpec wanted = template.spec();
    return template.storageClass().filter(name -> !name.equals(claim.storageClass())).isPresent()
        || !wanted.accessModes().equals(claim.spec().accessModes())
        || wanted.block() != claim.spec().block()
        || (wanted.bytes().compareTo(claim.spec().bytes().min(claim.capacityBytes())) < 0
            && EditedClaims.notedOn(set.meta()).lowered(template));
  }

  /** As large as the claim, unless the template's size was lowered. */
  public static BigDecimal sizeOfCopy(Claim claim, ClaimTemplate template, Child set) {
    BigDecimal asked = template.spec().bytes();
    return EditedClaims.notedOn(set.meta()).lowered(template)
        ? asked
        : asked.max(claim.largestBytes());
  }

  private static boolean isUnlikeTemplate(TemplatedClaim claim, Child set) {
    return !claim.meta().deleting()
        && (differs(claim.live(), claim.template(), set)
            || tooSmall(claim.live(), claim.template()));
  }

  private static boolean missedAnEdit(TemplatedClaim claim, Child set) {
    // A set that has yet to be created will be newer than all.
    int order =
        set.meta().creationTimestamp().isEmpty()
            ? -1
            : claim.meta().created().compareTo(set.meta().created());
    // Times have whole seconds, and a new set makes its first claim within the same one.
    boolean older =
        order < 0 || (order == 0 && EditedClaims.notedOn(set.meta()).has(claim.template()));
    return older && !isMarked(claim);
  }

  private static boolean isMarked(TemplatedClaim claim) {
    return claim
        .meta()
        .annotation(MoveKeys.FOLLOWS)
        .equals(Optional.of(digest(claim.live(), claim.template().spec())));
  }

  private static String digest(Claim claim, ClaimSpec template) {
    return Text.digest(template.digest(), claim.spec().bytes().toPlainString());
  }

  private static boolean tooSmall(Claim claim, ClaimTemplate template) {
    return template.spec().bytes().compareTo(claim.largestBytes()) > 0;
  }

  /** The write that would let it follow with no copy. */
  public static Action.Write growth(TemplatedClaim claim) {
    return Writes.upgradeClaims(
        Map.of(claim.meta(), claim.live().spec().upgradeTo(claim.template().spec())));
  }

  private static boolean growsInPlace(RolloutContext context, TemplatedClaim claim) {
    // Only for a preview: the operator makes that write, and then finds the claim large enough.
    return Storage.of(context.snapshot()).copyImage().isEmpty()
        && context.answers().get(new Action.DryRun(growth(claim))) instanceof Answer.Accepted;
  }
}
