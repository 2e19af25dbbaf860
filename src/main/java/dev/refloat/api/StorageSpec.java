package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import java.util.Optional;

/** A resource's {@code spec.storage}. */
public record StorageSpec(
    @JsonPropertyDescription(
            "With Copy, a PVC that cannot follow its template in place is replaced by a copy, and"
                + " its volume is kept. None by default.")
        @Default("None")
        Migration migration,
    @JsonPropertyDescription(
            "For each PVC template, the prefix of the PVCs PREFIX-ORDINAL that hold its data. PVCs"
                + " that do not exist yet are filled from them.")
        Map<String, @Size(max = 240) @Pattern("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$") String> copyFrom,
    @JsonPropertyDescription("How data is copied.") CopySpec copy,
    @JsonPropertyDescription(
            "With this field, even an empty one, a pod's PVCs are snapshotted when it goes for a"
                + " new template.")
        Optional<SnapshotsSpec> snapshots) {
  public static final StorageSpec NONE = SpecReader.defaults(StorageSpec.class);

  /** Spelt as in the resource. */
  public enum Migration {
    None,
    Copy
  }

  /** A resource's {@code spec.storage.copy}. */
  public record CopySpec(
      @JsonPropertyDescription(
              "Whether a first copy is made while the pod runs. True by default; set false for"
                  + " storage that refuses a second mount.")
          @Default("true")
          boolean whileRunning,
      @JsonPropertyDescription(
              "Whether files must keep their owners and modes. True by default; set false for"
                  + " storage that refuses chown.")
          @Default("true")
          boolean keepOwners) {}

  public boolean copies() {
    return migration == Migration.Copy;
  }

  public boolean whileRunning() {
    return copy.whileRunning();
  }

  public boolean keepOwners() {
    return copy.keepOwners();
  }
}
