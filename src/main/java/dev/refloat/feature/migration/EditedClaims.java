package dev.refloat.feature.migration;

import static java.util.stream.Collectors.joining;

import dev.refloat.api.Meta;
import dev.refloat.workload.render.ClaimTemplate;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The claim templates whose class, access modes or size were edited. Noted on the set until its
 * claims have followed. This is a stored format: {@code NAME=BYTES}, with commas between.
 *
 * @param largestSizes by template, the largest size that it had before
 */
public record EditedClaims(Map<String, BigDecimal> largestSizes) {
  private static final Pattern ENTRY = Pattern.compile("([^,=]+)=([0-9]+)");

  public static EditedClaims notedOn(Meta set) {
    Map<String, BigDecimal> sizes = new TreeMap<>();
    ENTRY
        .matcher(set.annotation(MoveKeys.EDITED_CLAIMS).orElse(""))
        .results()
        .forEach(entry -> sizes.put(entry.group(1), new BigDecimal(entry.group(2))));
    return new EditedClaims(sizes);
  }

  /**
   * With a further edit.
   *
   * @param copies whether growth counts too. Without copies, growth is done in place or held.
   */
  public EditedClaims then(List<ClaimTemplate> before, List<ClaimTemplate> after, boolean copies) {
    Map<String, BigDecimal> sizes = new TreeMap<>(largestSizes);
    for (ClaimTemplate old : before) {
      ClaimTemplate.named(after, old.name())
          .filter(
              edited -> {
                int growth = edited.spec().bytes().compareTo(old.spec().bytes());
                return growth < 0
                    || (growth > 0 && copies)
                    || !edited.storageClass().equals(old.storageClass())
                    || !edited.spec().accessModes().equals(old.spec().accessModes());
              })
          .ifPresent(edited -> sizes.merge(old.name(), old.spec().bytes(), BigDecimal::max));
    }
    sizes.keySet().retainAll(ClaimTemplate.names(after));
    return new EditedClaims(sizes);
  }

  public boolean has(ClaimTemplate template) {
    return largestSizes.containsKey(template.name());
  }

  public boolean lowered(ClaimTemplate template) {
    return largestSizes
            .getOrDefault(template.name(), BigDecimal.ZERO)
            .compareTo(template.spec().bytes())
        > 0;
  }

  /** The value of the annotation; empty if there is nothing to note. */
  public Optional<String> note() {
    return Optional.of(
            largestSizes.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue().toBigInteger())
                .collect(joining(",")))
        .filter(note -> !note.isEmpty());
  }
}
