package dev.refloat.core;

import dev.refloat.api.StatusMessage;

/**
 * Writes only status, because the next write must not be made before status remembers something.
 */
public record Persist(@Override StatusMessage status) implements Outcome {}
