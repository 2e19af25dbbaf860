package dev.refloat.workload;

import dev.refloat.api.Meta;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Where new claims can get their volumes.
 *
 * @param free the volumes that no claim has; read only if a claim template's class does not exist
 */
public record StorageSupply(List<StorageClass> classes, List<Volume> free) {
  /** The class that a claim of this template gets; empty for none. */
  public String classOf(ClaimTemplate template) {
    return template
        .storageClass()
        .or(
            () ->
                classes.stream()
                    .filter(StorageClass::isDefault)
                    .map(StorageClass::meta)
                    .max(Comparator.comparing(Meta::created))
                    .map(Meta::name))
        .orElse("");
  }

  public boolean hasClassOf(ClaimTemplate template) {
    String name = classOf(template);
    return classes.stream().anyMatch(known -> known.meta().name().equals(name));
  }

  /** Why so many new claims of that template would never be bound, to follow "but". */
  public Optional<String> lack(ClaimTemplate template, long claims) {
    String name = classOf(template);
    long fitting =
        free.stream()
            .filter(volume -> volume.storageClass().equals(name) && volume.fits(template.spec()))
            .count();
    if (hasClassOf(template) || fitting >= claims) {
      return Optional.empty();
    }
    String noClass =
        name.isEmpty()
            ? "PVC template " + template.name() + " gets no StorageClass"
            : "there is no StorageClass " + name;
    return Optional.of(
        noClass
            + ", and "
            + (fitting == 0
                ? "no free volume fits"
                : "only " + fitting + " of the " + claims + " volumes that it needs are free"));
  }
}
