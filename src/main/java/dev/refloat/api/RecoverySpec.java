package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.refloat.api.SpecField.StatefulSetOnly;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;

/** A resource's {@code spec.recovery}. */
public record RecoverySpec(
    @JsonPropertyDescription(
            "Whether a missed deadline or a check's failureLimit brings back the last good"
                + " template. False by default.")
        boolean autoRollback,
    @JsonPropertyDescription(
            "Any new value tries again after a rollback, a failed check or a failed copy.")
        String retry,
    @JsonPropertyDescription(
            "How a stuck pod is freed. RecreateSet (the default) removes it while it recreates the"
                + " StatefulSet. ReplacePod only removes it, and None only reports it.")
        @StatefulSetOnly
        @Default("RecreateSet")
        RefloatSpec.RecoveryStrategy strategy,
    @JsonPropertyDescription(
            "How long a pod that shows no fault may be unready before it counts as stuck. 120 by"
                + " default.")
        @StatefulSetOnly
        @Default("120")
        @Min(0)
        int stuckAfterSeconds) {}
