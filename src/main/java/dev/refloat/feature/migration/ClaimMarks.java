package dev.refloat.feature.migration;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.workload.render.MetadataChange;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The labels and annotations that go from a claim to its copy. This is a stored format. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record ClaimMarks(Map<String, String> labels, Map<String, String> annotations) {
  public static final ClaimMarks NONE = new ClaimMarks(Map.of(), Map.of());

  /** Kubernetes' binder and provisioners say with these how the old volume came about. */
  private static final Pattern OF_THE_VOLUME =
      Pattern.compile(
          "((pv|volume|volume\\.(alpha|beta)|control-plane\\.alpha|kubectl|[a-z.]*storage)\\.kubernetes\\.io|refloat\\.dev)/.*");

  /** A tool that tracks the source would prune a claim of another name that had these. */
  private static final Pattern TRACKING =
      Pattern.compile(
          "(argocd\\.argoproj\\.io|[^/]*\\.toolkit\\.fluxcd\\.io|meta\\.helm\\.sh|applyset\\.kubernetes\\.io|refloat\\.dev)/.*"
              + "|app\\.kubernetes\\.io/(instance|managed-by)");

  private static final Set<String> OWN_THAT_STAY =
      Set.of(MoveKeys.COPIED_FROM, MoveKeys.COPIED_TO, MoveKeys.SOURCE_REUSED, Keys.CLAIM_KEYS);

  public static ClaimMarks of(Meta claim) {
    String provisioner =
        claim.annotation("volume.kubernetes.io/storage-provisioner").orElse("") + "/";
    return new ClaimMarks(claim.labels(), claim.annotations())
        .without(
            key ->
                !OWN_THAT_STAY.contains(key)
                    && (OF_THE_VOLUME.matcher(key).matches() || key.startsWith(provisioner)));
  }

  /** For a copy under another name, which must not pass for a claim of the source's workload. */
  public ClaimMarks underAnotherName(Set<String> workloadKeys) {
    return without(key -> TRACKING.matcher(key).matches() || workloadKeys.contains(key));
  }

  /** What the claim has already came from its template, and stays. */
  public MetadataChange missingFrom(Meta claim) {
    MetadataChange change = new MetadataChange(new TreeMap<>(), new TreeMap<>());
    labels.forEach((key, value) -> change.labels().put(key, Optional.of(value)));
    annotations.forEach((key, value) -> change.annotations().put(key, Optional.of(value)));
    change.labels().keySet().removeAll(claim.labels().keySet());
    change.annotations().keySet().removeAll(claim.annotations().keySet());
    return change;
  }

  public int length() {
    return Json.write(Json.tree(this)).length();
  }

  private ClaimMarks without(Predicate<String> dropped) {
    ClaimMarks kept = new ClaimMarks(new TreeMap<>(labels), new TreeMap<>(annotations));
    kept.labels.keySet().removeIf(dropped);
    kept.annotations.keySet().removeIf(dropped);
    return kept;
  }
}
