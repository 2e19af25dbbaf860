package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Optional;

/** A resource's {@code spec.rollout.membership}: how the program learns that it is scaled. */
public record MembershipSpec(
    @JsonPropertyDescription(
            "A command that takes REFLOAT_POD out of the cluster, before a scale-down removes it."
                + " REFLOAT_PEER names a pod that stays.")
        Optional<Probe.Run> leave,
    @JsonPropertyDescription(
            "A command that adds REFLOAT_POD to the cluster, once a scale-up has given it an"
                + " address. REFLOAT_PEER names a pod that stays.")
        Optional<Probe.Run> join) {}
