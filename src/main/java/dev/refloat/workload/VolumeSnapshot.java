package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A VolumeSnapshot that Refloat took of one PVC, when its pod went for a release.
 *
 * @param claim the PVC's name
 * @param cutAt the moment whose data it has; empty until it is cut
 * @param restoreSize as a quantity; empty if the driver does not tell
 * @param error what went wrong last. It is not final, since the snapshot controller tries again.
 */
public record VolumeSnapshot(
    Meta meta,
    String claim,
    Origin origin,
    Optional<Instant> cutAt,
    boolean readyToUse,
    String restoreSize,
    Optional<String> error) {
  /** The label by which a workload's snapshots are found. */
  public static final String SNAPSHOT_OF = Keys.PREFIX + "snapshot-of";

  /**
   * Annotation: its pod has since worked again on the template that it left. The value is {@code
   * true}, or {@link #UNCONFIRMED} if the pod was not seen Ready for a minute.
   */
  public static final String OUTDATED = Keys.PREFIX + "outdated";

  public static final String UNCONFIRMED = "unconfirmed";

  /**
   * Annotation: Refloat has yet to see it cut while its pod is held, so it may have later writes.
   */
  public static final String PENDING = Keys.PREFIX + "pending";

  /** Annotation: all the PVCs of its pod that were snapshotted with it, joined by commas. */
  public static final String TOGETHER = Keys.PREFIX + "pvcs";

  public static final Comparator<VolumeSnapshot> OLDEST_FIRST =
      Comparator.comparing((VolumeSnapshot snapshot) -> snapshot.meta().created())
          .thenComparingLong(snapshot -> snapshot.origin().number())
          .thenComparing(VolumeSnapshot::name);

  /**
   * What it was taken of, and for. Each part is an annotation, and so a stored format.
   *
   * @param number counts the workload's snapshots up, since a timestamp has only whole seconds
   * @param claimUid a move, a restore and a reseed each give the PVC's name another UID
   * @param fromRevision the ControllerRevision that the pod ran
   * @param fromTemplate the digests of that revision's template
   * @param forRevision the ControllerRevision of the release that the pod left for
   */
  public record Origin(
      String workload,
      long number,
      String pod,
      String podUid,
      String claimUid,
      String fromRevision,
      Tracking.Template fromTemplate,
      String forRevision) {
    static Origin of(Meta meta) {
      String number = note(meta, "number");
      return new Origin(
          note(meta, "workload"),
          number.matches("[0-9]{1,18}") ? Long.parseLong(number) : 0,
          note(meta, "pod"),
          note(meta, "pod-uid"),
          note(meta, "claim-uid"),
          note(meta, "from-revision"),
          new Tracking.Template(note(meta, "from-template"), note(meta, "from-stored-template")),
          note(meta, "for-revision"));
    }

    private static String note(Meta meta, String key) {
      return meta.annotation(Keys.PREFIX + key).orElse("");
    }

    private ObjectNode annotations() {
      return Json.object()
          .put(Keys.PREFIX + "workload", workload)
          .put(Keys.PREFIX + "number", Long.toString(number))
          .put(Keys.PREFIX + "pod", pod)
          .put(Keys.PREFIX + "pod-uid", podUid)
          .put(Keys.PREFIX + "claim-uid", claimUid)
          .put(Keys.PREFIX + "from-revision", fromRevision)
          .put(Keys.PREFIX + "from-template", fromTemplate.asked())
          .put(Keys.PREFIX + "from-stored-template", fromTemplate.stored())
          .put(Keys.PREFIX + "for-revision", forRevision);
    }
  }

  public static VolumeSnapshot of(JsonNode object) {
    Meta meta = Meta.of(object);
    JsonNode status = object.path("status");
    return new VolumeSnapshot(
        meta,
        object.at("/spec/source/persistentVolumeClaimName").asText(),
        Origin.of(meta),
        Meta.time(status.path("creationTime")),
        status.path("readyToUse").asBoolean(),
        status.path("restoreSize").asText(""),
        Optional.ofNullable(status.at("/error/message").textValue()).map(Text::clause));
  }

  /**
   * The object to create. It has no owner, so that it outlives the resource and no GitOps tool
   * prunes it. Its name is unique to the pod's UID.
   *
   * @param label the value of {@link #SNAPSHOT_OF}
   */
  public static ObjectNode object(String label, String claim, String className, Origin origin) {
    ObjectNode object =
        Json.object()
            .put("apiVersion", ApiType.VOLUME_SNAPSHOT.apiVersion())
            .put("kind", "VolumeSnapshot");
    String stem = claim.substring(0, Math.min(claim.length(), 200)).replace('.', '-');
    ObjectNode meta =
        object
            .putObject("metadata")
            .put(
                "name",
                stem + "-" + Text.digest(claim, origin.podUid(), Long.toString(origin.number())));
    meta.putObject("labels").put(SNAPSHOT_OF, label);
    meta.set("annotations", origin.annotations());
    object
        .putObject("spec")
        .put("volumeSnapshotClassName", className)
        .putObject("source")
        .put("persistentVolumeClaimName", claim);
    return object;
  }

  public String name() {
    return meta.name();
  }

  /** A driver need not report the time. */
  public boolean isCut() {
    return cutAt.isPresent() || readyToUse;
  }

  public boolean isPending() {
    return meta.flagged(PENDING);
  }

  /** Whether it may yet become ready. Until then its PVC cannot be deleted. */
  public boolean isInProgress() {
    return !readyToUse && !meta.deleting();
  }

  /** Whether its pod had that PVC then. A release may add one, which has nothing to go back to. */
  public boolean podHad(String pvc) {
    return meta.annotation(TOGETHER)
        .map(all -> List.of(all.split(",", -1)).contains(pvc))
        .orElse(true);
  }

  public boolean isOutdated() {
    return meta.annotation(OUTDATED).isPresent();
  }

  /** Whether the pod that outdated it may have been about to crash on its data. */
  public boolean mayStillBeNeeded() {
    return meta.annotation(OUTDATED).equals(Optional.of(UNCONFIRMED));
  }

  /** Whether its pod ran that template, in this spelling or another. */
  public boolean isFrom(Tracking.Template template) {
    return origin.fromTemplate().sameAs(template);
  }
}
