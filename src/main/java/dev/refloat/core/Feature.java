package dev.refloat.core;

/**
 * One entry in the list of features. It takes part in a pass through the interfaces that extend
 * this one, such as {@link Phase}. It keeps no state of its own.
 */
public interface Feature {}
