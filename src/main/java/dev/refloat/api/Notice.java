package dev.refloat.api;

/** The content of an Event. */
public record Notice(String reason, String message, boolean warning) {}
