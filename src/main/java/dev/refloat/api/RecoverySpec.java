package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.refloat.api.SpecField.StatefulSetOnly;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;

/** A resource's {@code spec.recovery}. */
public record RecoverySpec(
    @JsonPropertyDescription(
            "Whether a missed deadline returns the child to the last template that was fully"
                + " available. False by default.")
        boolean autoRollback,
    @JsonPropertyDescription("Any new value tries a template that was rolled back again.")
        String retry,
    @JsonPropertyDescription(
            "RecreateSet (the default): orphan-delete the set, remove the pod, create the set"
                + " again. ReplacePod: remove the pod alone. None: report only.")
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
