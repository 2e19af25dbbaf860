package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/**
 * What status remembers of a StatefulSet whose scaling passes the gate. This is a stored format.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record ScalingState(
    @JsonPropertyDescription("The last count above zero, at which the set wakes.") int members,
    @JsonPropertyDescription("Whether its pods have yet to be available after zero.")
        boolean waking,
    @JsonPropertyDescription(
            "A copy of the annotation refloat.dev/member, in case the set is deleted.")
        @Nullable String member,
    @JsonPropertyDescription("When scaling last made progress; absent while its clock stands.")
        @Nullable String since) {}
