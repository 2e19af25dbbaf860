package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;

/** A resource's {@code spec.storage.snapshots}. */
public record SnapshotsSpec(
    @JsonPropertyDescription(
            "The VolumeSnapshotClass. Unset, the default class of each volume's CSI driver.")
        @Size(max = 253)
        @Pattern("^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$")
        String className,
    @JsonPropertyDescription(
            "How many releases' snapshots stay, besides those of the last good template. 2 by"
                + " default.")
        @Default("2")
        @Min(1)
        int keep,
    @JsonPropertyDescription(
            "Whether a rollback restores the PVCs of a pod that was never Ready on the new"
                + " template.")
        boolean restoreOnRollback) {}
