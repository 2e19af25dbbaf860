package dev.refloat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The copies of {@code rollout.configMaps} that the resource asks for. They are rendered into its
 * template, so the operator and every command mean the same template. This is a stored format.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record ConfigTracking(
    @JsonPropertyDescription("By the name of each ConfigMap, that of its latest copy.")
        Map<String, String> copies,
    @JsonPropertyDescription("How many edits of them have become a release.") int edits,
    @JsonPropertyDescription("The edit that has yet to become one.") @Nullable Due due) {

  public static final ConfigTracking NONE = new ConfigTracking(Map.of(), 0, null);

  public ConfigTracking {
    copies = Collections.unmodifiableMap(new TreeMap<>(requireNonNullElse(copies, Map.of())));
  }

  /** An edit that waits for related ones. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Due(
      @JsonPropertyDescription("Digest of the ConfigMaps' content and the resource's generation.")
          String digest,
      @JsonPropertyDescription("When that last changed.") String since,
      @JsonPropertyDescription("When the first of these edits was seen.") String began) {}
}
