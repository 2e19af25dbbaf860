package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A user's request to replace PVCs, as a command notes it on the StatefulSet. This is a stored
 * format.
 *
 * <p>It names the PVCs and the resource by UID. So it is carried out once, since a replaced PVC has
 * another UID, and it means nothing in a copy that comes back from a backup.
 *
 * @param id distinguishes this request from an earlier one for the same PVCs
 * @param needsPeer for a reseed: whether another pod must be Ready when the pod goes
 * @param template for a restore: the template that the snapshots belong to
 * @param lastSnapshot for a restore: the number of the newest snapshot that the command saw
 * @param undoOfGeneration for a restore by {@code undo}: the resource's generation before that edit
 *     it. Else 0.
 */
public record ClaimRequest(
    String id,
    String resourceUid,
    List<Entry> claims,
    boolean needsPeer,
    Tracking.Template template,
    long lastSnapshot,
    long undoOfGeneration) {

  /** One PVC, and the snapshot that it is restored from. For a reseed that is empty. */
  public record Entry(String pod, String claim, String uid, String snapshot) {
    public static Entry of(TemplatedClaim claim, String snapshot) {
      return new Entry(claim.pod(), claim.meta().name(), claim.meta().uid(), snapshot);
    }
  }

  public static ClaimRequest ofReseed(Workload workload, List<Entry> claims, boolean needsPeer) {
    return new ClaimRequest(
        UUID.randomUUID().toString(),
        workload.meta().uid(),
        claims,
        needsPeer,
        new Tracking.Template("", ""),
        0,
        0);
  }

  public static ClaimRequest ofRestore(
      Workload workload, List<Entry> claims, Tracking.Template template, long lastSnapshot) {
    return new ClaimRequest(
        UUID.randomUUID().toString(),
        workload.meta().uid(),
        claims,
        false,
        template,
        lastSnapshot,
        0);
  }

  /** Under that key. A text that is no request gives one that names no resource and no PVC. */
  public static Optional<ClaimRequest> notedOn(Meta set, String key) {
    return set.annotation(key).map(Json::parseIfValid).map(ClaimRequest::of);
  }

  private static ClaimRequest of(JsonNode note) {
    return new ClaimRequest(
        note.path("id").asText(),
        note.path("resourceUid").asText(),
        Json.items(note.path("claims")).stream()
            .map(
                entry ->
                    new Entry(
                        entry.path("pod").asText(),
                        entry.path("claim").asText(),
                        entry.path("uid").asText(),
                        entry.path("snapshot").asText()))
            .toList(),
        note.path("needsPeer").asBoolean(),
        new Tracking.Template(
            note.at("/template/asked").asText(), note.at("/template/stored").asText()),
        note.path("lastSnapshot").asLong(),
        note.path("undoOfGeneration").asLong());
  }

  /** It counts only once the edit of {@code undo} has followed, which carries its id. */
  public ClaimRequest beforeUndoOf(Workload workload) {
    return new ClaimRequest(
        id, resourceUid, claims, needsPeer, template, lastSnapshot, workload.meta().generation());
  }

  public List<String> pods() {
    return claims.stream().map(Entry::pod).distinct().toList();
  }

  public List<Entry> claimsOf(String pod) {
    return claims.stream().filter(entry -> entry.pod().equals(pod)).toList();
  }

  /** The value of the annotation. */
  public String note() {
    return Json.write(Json.tree(this));
  }
}
