package dev.refloat.gate;

/**
 * When a replaced pod counts as back, beyond being available. Until then it keeps the next pod from
 * going.
 */
public interface Afterwards extends StageRule {}
